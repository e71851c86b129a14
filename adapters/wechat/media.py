"""Fetching a message's picture from the puppet, and sending media again."""

import base64
import json
from contextlib import aclosing
from dataclasses import dataclass

import betterproto
from wechaty_grpc.wechaty import PuppetStub
from wechaty_grpc.wechaty.puppet import ImageType, MessageSendTextResponse

_BASE64_BOX = 1


@dataclass(eq=False, repr=False)
class _ForwardRequest(betterproto.Message):
    """wechaty-grpc 0.20.19 lacks MessageForward."""

    message_id: str = betterproto.string_field(1)
    conversation_id: str = betterproto.string_field(2)


async def forward(puppet: PuppetStub, chat: str, message_id: str) -> str | None:
    request = _ForwardRequest(message_id, chat)
    sent = await puppet._unary_unary("/wechaty.Puppet/MessageForward", request, MessageSendTextResponse)
    return str(sent.id) if sent.id else None


async def send_picture(puppet: PuppetStub, chat: str, picture: bytes) -> str | None:
    """Puppets tell a picture from a file by its name."""
    box = {"boxType": _BASE64_BOX, "name": "picture.jpg", "base64": base64.b64encode(picture).decode(), "metadata": {}}
    sent = await puppet.message_send_file(conversation_id=chat, filebox=json.dumps(box))
    return str(sent.id) if sent.id else None


async def download(puppet: PuppetStub, message_id: str, limit_bytes: int) -> bytes | None:
    picture = bytearray()
    async with aclosing(puppet.message_image_stream(id=message_id, type=ImageType.IMAGE_TYPE_HD)) as responses:
        async for response in responses:
            picture += response.file_box_chunk.data
            if len(picture) > limit_bytes:
                return None
    return bytes(picture)
