"""The form that adds or edits an entry. Where it is refused, it comes back with what was typed."""

from dataclasses import dataclass, replace

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from bot.web.actions import curate, decide
from bot.web.forms import Posted, lines, typed
from bot.web.frame import admin_page
from bot.web.site import Admin, Visit
from core.faq.entry import Answer, Entry, Source, Wording
from core.faq.literal import literal
from core.group import Group
from core.learning.curation import Curator, Outdated
from core.learning.editing import merged_wordings, one_line, other_wordings, same_text

router = APIRouter(prefix="/admin/{token}", include_in_schema=False)

_MERGE_CHOICES = 5
_TEXTS = ("question", "answer", "wordings", "shown")


@dataclass(frozen=True, slots=True)
class Draft:
    """The form's fields. `shown` is `wordings` as the admin first saw them."""

    question: str = ""
    answer: str = ""
    wordings: str = ""
    shown: str = ""
    # The answer is the one that waits for review.
    held: bool = False
    back: str = "/entries"

    @staticmethod
    def of(entry: Entry, held: bool = False) -> "Draft":
        answer = entry.proposal.answer if held and entry.proposal else entry.answer
        wordings = "\n".join(map(one_line, other_wordings(entry)))
        return Draft(entry.question, answer.text if answer else "", wordings, wordings, answer is not entry.answer)

    def typed_over(self, form: FormData) -> "Draft":
        question, answer, wordings, shown = (typed(form, n) if n in form else getattr(self, n) for n in _TEXTS)
        return Draft(question, answer, wordings, shown, bool(typed(form, "held")), typed(form, "back"))


class _Taken(Exception):
    def __init__(self, entry: Entry) -> None:
        self.entry = entry


@router.get("/new")
async def new_entry(visit: Admin, back: str = "/entries") -> Response:
    return await _form(visit, None, Draft(back=back))


@router.get("/entries/{entry_id}")
async def edit_entry(visit: Admin, entry_id: str, q: str = "", held: bool = False, back: str = "/entries") -> Response:
    if not (entry := await visit.with_group(lambda group: group.faq.entries.get(entry_id))):
        raise Outdated
    others = [other for other in await visit.entries(q or entry.question[:200]) if other.id != entry_id]
    return await _form(visit, entry, replace(Draft.of(entry, held), back=back), query=q, others=others[:_MERGE_CHOICES])


@router.post("/new")
async def add(visit: Admin, form: Posted) -> Response:
    draft = Draft().typed_over(form)

    def add_entry(curator: Curator, group: Group) -> dict[str, str]:
        question, answer = curator.typed(draft.question), curator.typed(draft.answer)
        if entry := _answered_already(group, draft.question):
            if entry.answer and same_text(entry.answer.text, draft.answer) and not draft.wordings:
                return {}
            raise _Taken(entry)
        others = [curator.typed(line) for line in lines(draft.wordings)]
        return {"undo": curator.add(Wording((question,)), Answer((answer,), source=Source.ADMIN), others=others)}

    try:
        return await curate(visit, form, add_entry)
    except _Taken as taken:
        shown = Draft.of(taken.entry).shown
        draft = replace(draft, wordings=f"{shown}\n{draft.wordings}".strip(), shown=shown)
        return await _form(visit, taken.entry, draft, problem="web.taken")


@router.post("/entries/{entry_id}")
async def change(visit: Admin, form: Posted, entry_id: str) -> Response:
    if typed(form, "action") != "edit":
        return await curate(visit, form, lambda curator, _: {"undo": decide(curator, form, entry_id)})

    def edit(curator: Curator, _: Group) -> dict[str, str]:
        entry = curator.unchanged(entry_id, typed(form, "stamp"))
        draft = Draft.of(entry).typed_over(form)
        others = merged_wordings(lines(draft.shown), lines(draft.wordings), other_wordings(entry))
        wordings = [curator.typed(text) for text in (draft.question, *others)]
        return {"undo": curator.edit(entry_id, curator.typed(draft.answer), wordings, draft.held)}

    try:
        return await curate(visit, form, edit)
    except Outdated:
        entry = await visit.with_group(lambda group: group.faq.entries.get(entry_id))
        draft = (Draft.of(entry) if entry else Draft()).typed_over(form)
        return await _form(visit, entry, draft, problem="web.changed_meanwhile" if entry else "web.gone_meanwhile")


def _answered_already(group: Group, question: str) -> Entry | None:
    titled = (entry for entry in group.faq.entries.values() if entry.wordings[0].title)
    wanted = literal(question)
    found = [group.faq.word_for_word(question), *(entry for entry in titled if literal(entry.question) == wanted)]
    return next((entry for entry in found if entry and (entry.answer or entry.proposal)), None)


async def _form(visit: Visit, entry: Entry | None, draft: Draft, problem: str = "", **values: object) -> Response:
    values |= {"entry": entry, "draft": draft, "problem": problem, "here": draft.back, "tab": "entries"}
    return await admin_page(visit, "edit", 409 if problem else 200, **values)
