"""Why a file can be refused, and where in it, in English and Chinese."""

from enum import Enum


class Cause(Enum):
    NOT_A_FILE = "this is not a file; give the exported file itself", "这不是文件，请选择导出的文件本身"
    UNREADABLE = "cannot be read: {reason}", "无法读取：{reason}"
    NO_ROOM = "cannot sort the messages in the temporary folder: {reason}", "无法在临时文件夹中整理消息：{reason}"
    EMPTY = "the file is empty", "文件是空的"
    NOT_TEXT = "not text in a known encoding; save it as UTF-8", "不是可识别的文本，请另存为 UTF-8 编码"
    DAMAGED_TEXT = (
        "part of the text is damaged or in another encoding; save it as UTF-8",
        "部分文字已损坏或编码不一致，请另存为 UTF-8 编码",
    )
    CUT_SHORT = "the file is cut short; export or copy it again", "文件不完整，请重新导出或复制"

    UNKNOWN_LAYOUT = (
        "this is no layout that groupfaq knows. It reads exports of Telegram, WeChat, QQ and WhatsApp, pasted chat, "
        "a table with time, sender and content columns, and an FAQ with question and answer columns",
        "无法识别这种格式。可以导入 Telegram、微信、QQ 和 WhatsApp 的导出文件，粘贴的聊天记录，"
        "含时间、发送人、内容三列的表格，以及含问题、答案两列的问答表",
    )
    UNKNOWN_JSON = (
        "this JSON holds no messages or questions in a layout that groupfaq knows",
        "这个 JSON 文件里没有可识别的消息或问答",
    )
    CHUNK_LIST = (
        "this only lists the parts of an export; import each .jsonl file in its chunks folder",
        "这只是导出文件的清单，请逐个导入 chunks 文件夹里的 .jsonl 文件",
    )
    OLD_OFFICE = (
        "this is an old or password-protected Office file; save it as .xlsx or CSV",
        "这是旧版或带密码的 Office 文件，请另存为 .xlsx 或 CSV",
    )
    ARCHIVE = "this is an archive; unpack it and import the file inside", "这是压缩包，请先解压，再导入里面的文件"
    DOCUMENT = (
        "this is a PDF, Word or OpenDocument file; save a table as .xlsx or CSV, and chat as plain text",
        "这是 PDF、Word 或 OpenDocument 文件，表格请另存为 .xlsx 或 CSV，聊天记录请另存为纯文本",
    )
    WEB_PAGE = (
        "this is a web page; when you export, choose the JSON format",
        "这是网页文件，导出时请选择 JSON 格式",
    )
    WEB_ARCHIVE = (
        "this is a web archive (.mht); when you export from QQ, choose the text format (.txt)",
        "这是网页存档（.mht），从 QQ 导出时请选择文本格式（.txt）",
    )

    PRIVATE_CHAT = "this is a private chat, which is never imported", "这是私聊记录，不能导入"
    TOO_FEW_SENDERS = (
        "this counts as a private chat, which is never imported: it has no group id, and fewer than three senders",
        "没有群号，发言的人也不到三位，按私聊处理，不能导入",
    )
    CHANNEL = "this is a channel; export its discussion group", "这是频道，请导出它的讨论群"
    NO_CHATS = "it holds no chats", "文件里没有聊天记录"
    UNKNOWN_CHAT_TYPE = (
        "it does not say whether this is a group; export it again",
        "文件没有写明是不是群聊，请重新导出",
    )
    SEVERAL_GROUPS = (
        "holds several groups, such as {first!r} and {second!r}, which cannot go into one; "
        "import it without naming a group, or export one group alone",
        "包含多个群（如“{first}”和“{second}”），不能并入同一个群，请只导出一个群，或导入时不指定群",
    )

    FILE_TOO_LARGE = "larger than {limit} MB; export a shorter period", "文件超过 {limit} MB，请缩短导出的时间范围"
    UNPACKS_TOO_LARGE = (
        "unpacks to far more than a table of its size would; save it as CSV",
        "解压后的内容过大，请另存为 CSV",
    )
    TOO_MANY_ROWS = "has more than the {limit:,} rows that Excel allows", "行数超过了 Excel 的上限 {limit:,}"
    TOO_MANY_GROUPS = "holds more than {limit:,} groups", "包含的群超过 {limit:,} 个"
    TOO_LONG = "a line, row or message is longer than {limit:,} characters", "单行或单条消息超过 {limit:,} 个字符"
    FIELD_TOO_LONG = '"{key}" is longer than {limit:,} characters', "“{key}”超过 {limit:,} 个字符"
    TOO_DEEP = "nested more than {limit} levels deep", "嵌套超过 {limit} 层"
    NUMBER_TOO_LONG = "a number is too long", "有一个数字太长"

    BAD_JSON = "not valid JSON ({reason})", "不是有效的 JSON（{reason}）"
    BAD_JSON_AT = "not valid JSON at column {column} ({reason})", "第 {column} 列不是有效的 JSON（{reason}）"
    NOT_AN_OBJECT = "expected a JSON object, {{…}}", "应该是一个 JSON 对象 {{…}}"
    MISSING = '"{key}" is missing', "缺少“{key}”"
    NOT_A_STRING = '"{key}" must be text', "“{key}”应该是文字"
    NOT_A_LIST = '"{key}" must be a list', "“{key}”应该是列表"
    NOT_A_COUNT = '"{key}" must be a whole number', "“{key}”应该是整数"
    NOT_A_CHOICE = '"{key}" must be one of {choices}', "“{key}”只能是 {choices} 之一"

    NO_TIME = "the time is missing", "缺少时间"
    BAD_TIME = "{value!r} is not a time; write it like 2025-10-13 07:12", "“{value}”不是时间，请写成 2025-10-13 07:12"
    AMBIGUOUS_DATE = (
        "{value!r} may be day or month first; write dates like 2025-10-13, or export a longer period",
        "分不清“{value}”里哪个是月、哪个是日，请写成 2025-10-13，或导出更长的时间范围",
    )

    BAD_WORKBOOK = "not a readable .xlsx file; save the table again, or as CSV", "无法读取这个 .xlsx 文件，请另存为 CSV"
    SEVERAL_SHEETS = (
        "several sheets hold a table; save each as a file of its own",
        "有多个工作表含有数据，请分别另存为单独的文件",
    )
    NO_COLUMN = "its header has no column named {names}", "表头缺少一列：{names}"
    NO_CONTENT = "its content column is empty", "内容一列是空的"
    NO_SENDERS = "its sender column is empty", "发送人一列是空的"
    EXTRA_CELLS = (
        "has more cells than the header; put text that holds the separator in quotation marks",
        "单元格比表头多，含有分隔符的文字请用英文引号括起来",
    )
    BAD_QUOTING = (
        "a quotation mark is misplaced or never closed, or a cell is far too long",
        "引号位置不对或没有成对，也可能是单元格过长",
    )
    DAMAGED_CELL = (
        "a spreadsheet has turned a cell into a rounded number or an error; type it as text",
        "表格软件把单元格变成了科学计数法或错误值，请按文本格式重新输入",
    )


class Unit(Enum):
    LINE = "line {number}", "第 {number} 行"
    ROW = "row {number}", "第 {number} 行"
    MESSAGE = "message {number}", "第 {number} 条消息"
    RECORD = "record {number}", "第 {number} 条"
