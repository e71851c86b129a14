"""Whether to speak TLS to a puppet service, and whom to trust."""

import asyncio
import hashlib
import ssl

from adapters.connection import Interrupted
from adapters.settings import WeChatSettings, host_and_port, is_loopback
from core.errors import UserError

# SHA-256 of the certificate that wechaty-puppet-service uses by default. Its private key is in that package.
_BUILT_IN = "962863f187ee4c723b2903fe598aa6648d8ef90df08437c236a7ae9cc248ce70"
_HANDSHAKE_SECONDS = 20


class Tls:
    def __init__(self, settings: WeChatSettings) -> None:
        self._settings = settings
        self._host, self._port = host_and_port(settings.endpoint)
        try:
            self._verifying = ssl.create_default_context(cafile=settings.ca_file)
        except OSError:
            raise UserError(f"wechat.ca_file: {settings.ca_file} is not a readable PEM certificate.") from None
        if settings.ca_file:
            # Python 3.13 would refuse a CA made as Wechaty's are, without key usage.
            self._verifying.verify_flags &= ~ssl.VERIFY_X509_STRICT
        self._trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._trusting.check_hostname, self._trusting.verify_mode = False, ssl.CERT_NONE
        for context in (self._verifying, self._trusting):
            context.set_alpn_protocols(["h2"])

    async def context(self) -> ssl.SSLContext | None:
        """Looks at what the service offers, without giving it the token."""
        if self._settings.tls is False:
            return None
        certificate, is_near = await self._certificate(), is_loopback(self._host)
        is_built_in = certificate and hashlib.sha256(certificate).hexdigest() == _BUILT_IN
        if is_built_in and not is_near:
            raise Interrupted(
                "the puppet service uses Wechaty's built-in key, which is public. "
                "Give it a certificate of its own, or reach it through a tunnel to 127.0.0.1"
            )
        if is_near and not self._settings.ca_file and (is_built_in or self._settings.tls is None):
            return self._trusting if certificate else None
        return self._verifying

    async def _certificate(self) -> bytes | None:
        name = self._settings.server_name or None
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                _, writer = await asyncio.open_connection(
                    self._host, self._port, ssl=self._trusting, server_hostname=name
                )
        except (ssl.SSLError, ConnectionResetError, ConnectionAbortedError):
            return None
        certificate: bytes | None = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
        writer.transport.abort()
        return certificate
