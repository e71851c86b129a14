"""Random histories of one group. Every answer has a word of its own, and so does every member's question."""

import asyncio
import itertools
import tempfile
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from bot.clock import local_now
from bot.export import Format, exported, render
from core.chat.events import Banned, Edited, Recalled
from core.erasing import complete_erasures
from core.importing import undo_import
from core.learning.curation import Curator
from core.store.backup import ensure_database, keep_daily_backup
from core.store.store import open_store
from tests.chat import HOURS, HOURS_ANSWER, START, Chat
from tests.data_dir import entries, files_with, import_text, log_of, take_live

PAIRS = [(HOURS, HOURS_ANSWER), ("请问地下车库一个月多少钱？", "地下车库一个月三百块，在物业前台交")]
MEMBERS = st.sampled_from(["小周", "老李", "王姐", "群主"])
PICK = st.randoms(use_true_random=False)


class Script(Chat):
    """Writes the messages, and leaves taking them to the store."""

    def _step(self, act):
        pass


class Histories(RuleBasedStateMachine):
    def __init__(self, models):
        super().__init__()
        self.models, self.chat, self.runner = models, Script(models), asyncio.Runner()
        self.chat.now = local_now() - timedelta(days=3)
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "data", "groupfaq.db")
        ensure_database(self.path)
        self.opened = open_store(self.path, durable=False)
        self.store = self.run(self.opened.__aenter__())
        self.words = (f"qz{n}x" for n in itertools.count())
        # By word: who wrote it, and the message or import that brought it.
        self.authors, self.messages, self.imports = {}, {}, {}
        self.kept, self.forgotten, self.exports = set(), set(), []
        self.run(take_live(self.store, models, []))

    def teardown(self):
        self.run(self.opened.__aexit__(None, None, None))
        self.runner.close()
        self.folder.cleanup()

    def run(self, work):
        return self.runner.run(work)

    def written(self, pair, asker, by):
        asked, answered = next(self.words), next(self.words)
        self.authors |= {asked: asker, answered: by}
        self.chat.teach(f"{pair[0]} {asked}", f"{pair[1]} {answered}", asker, by, from_admin=by == "群主")
        return self.drained(), asked, answered

    def drained(self):
        events, self.chat.events = self.chat.events, []
        return events

    def live(self, events, members=()):
        self.run(take_live(self.store, self.models, events, [f"id-{member}" for member in members]))

    def shown(self):
        """The words of the published, held and earlier answers."""
        texts = [
            answer.text
            for entry in self.run(entries(self.store)).values()
            for answer in (entry.answer, *entry.history, entry.proposal and entry.proposal.answer)
            if answer
        ]
        return {word for word in self.authors if any(word in text for text in texts)}

    def published(self):
        texts = [entry.answer.text for entry in self.run(entries(self.store)).values() if entry.answer]
        return {word for word in self.authors if any(word in text for text in texts)}

    @rule(pair=st.sampled_from(PAIRS), asker=MEMBERS, by=MEMBERS)
    def members_talk(self, pair, asker, by):
        events, asked, answered = self.written(pair, asker, by)
        self.messages |= {asked: events[0], answered: events[1]}
        self.live(events)

    @rule(pair=st.sampled_from(PAIRS), asker=MEMBERS, by=MEMBERS)
    def a_chat_is_imported(self, pair, asker, by):
        events, _, answered = self.written(pair, asker, by)
        self.imports[answered] = self.run(import_text(self.store, self.models, log_of(events))).number

    @rule()
    def the_faq_is_exported_and_backed_up(self):
        self.exports.append(render(self.run(self.store.update("g", exported)), Format.JSONL).decode())
        keep_daily_backup(self.path, START.date() + timedelta(days=len(self.exports)))

    @precondition(lambda self: any(self.exports))
    @rule(pick=PICK)
    def an_export_is_imported(self, pick):
        before = self.shown()
        number = self.run(import_text(self.store, self.models, pick.choice(list(filter(None, self.exports))))).number
        self.imports |= dict.fromkeys(self.shown() - before, number)

    @precondition(lambda self: any(self.imports.values()))
    @rule(pick=PICK)
    def an_import_is_undone(self, pick):
        number = pick.choice(sorted(filter(None, self.imports.values())))
        self.run(undo_import(self.store, "g", number, local_now()))
        self.kept -= {word for word, its in self.imports.items() if its == number}

    @precondition(lambda self: self.messages)
    @rule(pick=PICK, recall=st.booleans())
    def a_message_is_edited_or_recalled(self, pick, recall):
        message = self.messages[word := pick.choice(sorted(self.messages))]
        if recall:
            self.chat.happen(Recalled, message.id)
            self.kept.discard(word)
            del self.messages[word]
        else:
            self.chat.happen(
                Edited, replace(message, text=f"{message.text} {pick.choice(['哦', 'https://a.example'])}")
            )
        self.live(self.drained())

    @rule(member=MEMBERS)
    def a_member_is_banned(self, member):
        self.chat.happen(Banned, f"id-{member}")
        self.live(self.drained())

    @rule(pick=PICK)
    def an_admin_deletes_an_entry(self, pick):
        if ids := sorted(self.run(entries(self.store))):
            entry_id = pick.choice(ids)
            self.run(self.store.update("g", lambda group: Curator(group, local_now()).delete(entry_id)))
            self.kept &= self.shown()

    @rule(member=MEMBERS)
    def a_member_is_forgotten(self, member):
        self.chat.say(member, "/forget")
        self.live(self.drained(), [member])
        self.forgotten.add(member)
        self.run(complete_erasures(self.store))
        self.run(self.store.database.empty_log())

    @invariant()
    def no_answer_vanishes_unless_its_author_or_an_admin_removed_it(self):
        self.kept = {word for word in self.kept | self.published() if self.authors[word] not in self.forgotten}
        assert self.kept <= self.shown()

    @invariant()
    def no_forgotten_word_remains(self):
        for word, author in self.authors.items():
            assert author not in self.forgotten or files_with(self.path.parent, word) == [], word


def test_no_answer_vanishes_and_no_forgotten_word_remains(models):
    run_state_machine_as_test(lambda: Histories(models), settings=settings(max_examples=12, stateful_step_count=20))
