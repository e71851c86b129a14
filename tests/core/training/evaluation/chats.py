"""Short labelled chats, written as (text, labels) pairs whose ids count from 1."""

import json

FAQ = {"question": "faq"}


def rows(*lines, group="g"):
    return [
        {
            "group": group,
            "id": str(n),
            "time": "2026-03-02T09:00:00+08:00",
            "sender": f"m{n}",
            "text": text,
            "gold": gold,
        }
        for n, (text, gold) in enumerate(lines, 1)
    ]


def write_log(path, log):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in log), "utf-8")
    return path


# RBQR finds 1, 7 and 9, misses 3, and wrongly takes 11. The next statement answers 1 and 7, but not 3.
ESTATE = [
    ("物业几点上班", FAQ),
    ("八点半", {"answers": "1"}),
    ("求个开锁电话", FAQ),
    ("[图片]", {}),
    ("今天真冷", {}),
    ("门卫室有", {"answers": "3"}),
    ("今晚打球吗", {"question": "other"}),
    ("打", {"answers": "7"}),
    ("谁有梯子", FAQ),
    ("哈哈", {}),
    ("这还用问吗", {}),
]


def write_corpus(folder):
    """The smallest folder that the paper's networks can be trained and measured on."""
    groups = [row for group in "abcdef" for row in rows(*ESTATE, group=group)]
    write_log(folder / "train" / "chat-zh.jsonl", groups)
    for name in ("chat-en", "chat-irc", "links-irc", "lines-zh-groups"):
        write_log(folder / "train" / f"{name}.jsonl", [])
    for name in ("dev/chat-zh", "dev/lines-webqa", "dev/lines-dbqa", "paper/lines-webqa", "paper/lines-dbqa"):
        write_log(folder / f"{name}.jsonl", rows(*ESTATE))
    return folder
