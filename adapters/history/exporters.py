"""Where each exporter of WeChat and QQ keeps the parts of a message. A new layout is one more entry here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.chat.message import Kind

Keys = tuple[str, ...]

# WeChat's own numbers, and the exporters' words that `label_kind` does not know. 49/57 is a type and its subtype.
_WECHAT_KINDS = {
    **dict.fromkeys(("", "1", "文本", "文字", "text", "引用", "引用回复", "带有引用的文本", "49/57"), Kind.TEXT),
    **dict.fromkeys(("244813135921", "链接", "回复", "reply", "quote", "@提及"), Kind.TEXT),
    **dict.fromkeys(("10000", "10002", "49/62", "系统", "系统通知", "撤回", "拍一拍", "system"), Kind.SERVICE),
    "3": Kind.PHOTO,
    "34": Kind.VOICE,
    "43": Kind.VIDEO,
    "47": Kind.STICKER,
    "48": Kind.LOCATION,
    "49/6": Kind.FILE,
}
_CHATLAB_KINDS = {
    **dict.fromkeys(("", "0", "7", "25"), Kind.TEXT),
    **dict.fromkeys(("80", "81"), Kind.SERVICE),
    "1": Kind.PHOTO,
    "2": Kind.VOICE,
    "3": Kind.VIDEO,
    "4": Kind.FILE,
    "5": Kind.STICKER,
    "8": Kind.LOCATION,
}
_QQ_KINDS = dict.fromkeys(("system", "系统"), Kind.SERVICE)


@dataclass(frozen=True, kw_only=True)
class Exporter:
    """Each part comes from the first of its keys that is filled.

    A table's keys are its headings, in lower case and with letters and digits only. JSON's may be paths.
    """

    name: str
    # One of these tells this layout from the later ones.
    marks: Keys = ()
    time: Keys
    text: Keys
    sender: Keys
    sender_id: Keys = ()
    id: Keys = ()
    reply_to: Keys = ()
    quoted_sender: Keys = ()
    quoted_text: Keys = ()
    type: Keys = ()
    subtype: Keys = ()
    kinds: Mapping[str, Kind] = field(default_factory=lambda: _WECHAT_KINDS)
    # A picture and its caption are one message, whose text tells its kind.
    mixed: bool = False
    recalled: Keys = ()
    system: Keys = ()
    # Of the message, or of what the file says above its messages.
    chat: Keys = ()
    chat_name: Keys = ()
    chat_type: Keys = ()
    # In a JSON document, the object that describes the chat.
    about: str = ""


CHATLAB = Exporter(
    name="ChatLab",
    about="meta",
    time=("timestamp",),
    text=("content",),
    sender=("groupNickname", "accountName", "sender"),
    sender_id=("sender",),
    id=("platformMessageId",),
    reply_to=("replyToMessageId",),
    type=("type",),
    kinds=_CHATLAB_KINDS,
    chat=("meta.groupId", "meta.name"),
    chat_name=("meta.name",),
    chat_type=("meta.type",),
)
QQ_CHAT_EXPORTER = Exporter(
    name="qq-chat-exporter",
    about="chatInfo",
    marks=("sender.uid", "sender.uin", "sender.name"),
    time=("timestamp", "time"),
    text=("content.text",),
    sender=("sender.groupCard", "sender.nickname", "sender.name"),
    sender_id=("sender.uin", "sender.uid"),
    id=("id", "messageId"),
    reply_to=("content.reply.referencedMessageId",),
    quoted_sender=("content.reply.senderName",),
    quoted_text=("content.reply.content",),
    type=("type",),
    kinds=_QQ_KINDS,
    mixed=True,
    recalled=("recalled", "isRecalled"),
    system=("system", "isSystemMessage"),
    chat=("chatInfo.name",),
    chat_name=("chatInfo.name",),
    chat_type=("chatInfo.type",),
)
_WEFLOW = Exporter(
    name="WeFlow",
    about="session",
    time=("createTime", "formattedTime"),
    text=("content",),
    sender=("senderDisplayName", "senderUsername"),
    sender_id=("senderUsername",),
    quoted_sender=("quotedSender",),
    quoted_text=("quotedContent",),
    type=("type", "localType"),
    chat=("session.wxid", "session.nickname"),
    chat_name=("session.nickname", "session.displayName"),
    chat_type=("session.type",),
)
_CHATLOG = Exporter(
    name="chatlog",
    marks=("talkerName", "isChatRoom"),
    time=("time",),
    text=("content",),
    sender=("senderName", "sender"),
    sender_id=("sender",),
    quoted_sender=("contents.refer.senderName",),
    quoted_text=("contents.refer.content",),
    type=("type",),
    subtype=("subType",),
    chat=("talker",),
    chat_name=("talkerName",),
)
# Here the talker is the sender. WeFlow writes this table too, without the room.
_PYWXDUMP = Exporter(
    name="PyWxDump",
    marks=("typename", "type_name", "msgsvrid", "roomname"),
    time=("createtime", "CreateTime"),
    text=("msg",),
    sender=("talker",),
    sender_id=("talker",),
    type=("typename", "type_name"),
    chat=("roomname", "room_name"),
)
_QQ_TABLE = Exporter(
    name="QQ",
    marks=("是否撤回", "发送者qq号"),
    time=("时间",),
    text=("消息内容",),
    sender=("发送者",),
    sender_id=("发送者qq号",),
    type=("消息类型",),
    kinds=_QQ_KINDS,
    mixed=True,
    recalled=("是否撤回",),
)
# MemoTrace, chatlog, WeFlow, and what people type. Never the remark, a member's private note on a contact.
CHAT_TABLE = Exporter(
    name="WeChat",
    time=("createtime", "time", "时间", "strtime", "发送时间", "時間", "timestamp", "datetime"),
    text=("content", "内容", "strcontent", "消息内容", "內容", "message", "text"),
    sender=(
        "群昵称",
        "sendername",
        "nickname",
        "昵称",
        "发送者昵称",
        "sender",
        "发送人",
        "发送者",
        "发送者身份",
        "發送人",
    ),
    sender_id=("发送者微信id", "发送人id", "sender", "发送人"),
    type=("type", "类型", "消息类型"),
    subtype=("subtype",),
    chat=("talker", "talkerid", "above.微信id"),
    chat_name=("talkername", "above.昵称"),
)

TABLES = (_PYWXDUMP, _QQ_TABLE, CHAT_TABLE)
# One JSON object, with "messages" beside the chat's description.
DOCUMENTS = (CHATLAB, QQ_CHAT_EXPORTER, _WEFLOW)
# Messages alone, as a JSON list or as JSON Lines.
LISTS = (QQ_CHAT_EXPORTER, _PYWXDUMP, _CHATLOG)
