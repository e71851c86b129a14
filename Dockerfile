FROM python:3.11-slim

# The address of PyTorch's CPU builds, from its "Get started" page. Without it, the image holds gigabytes of CUDA.
ARG TORCH_INDEX
RUN pip install --no-cache-dir torch==2.13.0 ${TORCH_INDEX:+--index-url "$TORCH_INDEX"}

COPY pyproject.toml README.md LICENSE /source/
COPY adapters /source/adapters
COPY bot /source/bot
COPY core /source/core
RUN pip install --no-cache-dir /source && useradd --create-home --home-dir /data groupfaq

USER groupfaq
WORKDIR /data
# Holds config.yaml, the database and the downloaded models.
VOLUME /data
# All of the container's addresses; `docker run -p` decides who reaches them.
ENV GROUPFAQ_DATA_DIR=/data GROUPFAQ_WEB__HOST=0.0.0.0
EXPOSE 8321
ENTRYPOINT ["groupfaq"]
CMD ["run"]
