"""Downloading a picture from QQ's own hosts, and from nowhere else."""

import httpx

# With their subdomains. A sender's client has a say in a picture's address, so it is not taken on trust.
PICTURE_HOSTS = ("multimedia.nt.qq.com.cn", "qpic.cn")


async def download(address: str, limit_bytes: int) -> bytes | None:
    """A redirect is not followed."""
    url = httpx.URL(address)
    if not any(f".{url.host}".endswith(f".{host}") for host in PICTURE_HOSTS):
        return None
    picture = bytearray()
    headers = {"Accept-Encoding": "identity"}
    async with httpx.AsyncClient(trust_env=False) as client, client.stream("GET", url, headers=headers) as response:
        async for chunk in response.raise_for_status().aiter_raw():
            picture += chunk
            if len(picture) > limit_bytes:
                return None
    return bytes(picture)
