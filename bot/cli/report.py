"""Entries and the pipeline's decisions, for a person to read."""

from collections.abc import Iterable

from bot.chat.answers import reply_text
from bot.cli.terminal import counted, show
from bot.wording import say, shortened
from core.faq.entry import Entry
from core.group import Group
from core.matcher import Match
from core.outcomes import Answered, Asked, Closed, Outcome, Retracted, Silent

_LINE = 110
_CANDIDATES_SHOWN = 3


def show_entry(entry: Entry) -> None:
    times = f"  (asked {entry.times_asked} times)" if entry.times_asked > 1 else ""
    show(f"Q: {'(from a notice)' if entry.is_passage else entry.question}{times}".replace("\n", "\n   "), "bold")
    if entry.answer:
        show(f"A: {entry.answer.text}".replace("\n", "\n   "))
        show(", ".join(filter(None, [entry.answer.author, str(entry.answer.time.date())])), "dim", 3)
    if entry.proposal:
        show(f"?  {entry.proposal.answer.text}".replace("\n", "\n   "), "yellow")
        show(say("en", f"hold.{entry.proposal.hold}"), "dim", 3)


def show_faq(group: Group, everything: bool = False) -> None:
    published, in_review, unanswered = group.faq.published(), group.faq.in_review(), group.faq.unanswered()
    show()
    show(
        f"{group.profile.name or group.id}: {counted(len(published), 'entry', 'entries')}, "
        f"{len(in_review):,} for review, {len(unanswered):,} unanswered",
        "bold green",
    )
    others = [entry for entry in in_review if not entry.answer] + unanswered
    for entry in published + (others if everything else []):
        show()
        show_entry(entry)


def show_matches(matches: Iterable[tuple[Entry, Match]]) -> None:
    for entry, match in matches:
        show(f"similar {match.cosine:.2f}, same {match.same:.2f}: {shortened(entry.question, _LINE)}", "dim", 4)


def show_outcome(outcome: Outcome, explain: bool) -> None:
    """Only replies, unless it is to `explain`."""
    match outcome:
        case Answered():
            where = f"{outcome.group} #{outcome.reply.asking}"
            verb = "offers a hint to" if outcome.reply.hint else "replies to"
            verb = verb if outcome.reply.spoken else f"is in listen mode; otherwise it {verb}"
            show(f"{where} the bot {verb} “{shortened(outcome.reply.question, _LINE)}”", "bold cyan")
            show(reply_text(outcome), "cyan", 4)
            if explain:
                show(f"because: {outcome.reason}", "dim", 4)
        case Asked() if explain:
            prediction = outcome.prediction
            show(f"{outcome.group} #{outcome.turn.id} asks “{shortened(outcome.turn.text, _LINE)}”", "bold")
            show(f"question {prediction.question:.2f}, worth keeping {prediction.worth:.2f}", "dim", 4)
            for entry in outcome.related:
                show(f"related: {shortened(entry.question, _LINE)}", "dim", 4)
        case Silent() if explain:
            show(f"{outcome.group} #{outcome.asking} no reply: {outcome.reason}")
        case Closed() if explain:
            show(f"{outcome.group} #{outcome.asking} {outcome.status}, at {outcome.confidence:.2f}: {outcome.reason}")
            for turn, score in outcome.ranking[:_CANDIDATES_SHOWN]:
                mark = "*" if turn.id in outcome.answer else " "
                show(f"{mark} {score:.2f} #{turn.id} {shortened(turn.text, _LINE)}", "dim", 2)
        case Retracted():
            show(f"{outcome.group} #{outcome.reply.asking} the reply is called wrong, and retracted", "yellow")
