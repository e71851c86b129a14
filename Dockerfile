FROM python:3.11-slim

COPY pyproject.toml README.md LICENSE /source/
COPY adapters /source/adapters
COPY bot /source/bot
COPY core /source/core
RUN pip install --no-cache-dir /source && useradd --create-home --home-dir /data groupfaq

USER groupfaq
WORKDIR /data
# Holds config.yaml, the database, and the models as downloaded and converted.
VOLUME /data
ENV HF_HOME=/data/.cache/huggingface
# All of the container's addresses; `docker run -p` decides who reaches them.
ENV GROUPFAQ_DATA_DIR=/data GROUPFAQ_WEB__HOST=0.0.0.0
EXPOSE 8321
ENTRYPOINT ["groupfaq"]
CMD ["run"]
