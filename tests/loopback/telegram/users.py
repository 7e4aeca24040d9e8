"""What people do on Telegram, as the updates that reach a bot."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import Literal

from tests.loopback.scene import Chat, File, Question, Shown, User, new_id
from tests.loopback.server import Json
from tests.loopback.telegram.api import TelegramApi
from tests.loopback.telegram.formatting import eat_markup
from tests.loopback.telegram.payloads import BOT, file_json, message_json, user_json

_NAME = f"@{BOT['username']}"


class FakeTelegram(TelegramApi):
    def say(
        self,
        user: User,
        chat: Chat,
        text: str = "",
        *,
        files: Sequence[File] = (),
        quoting: Question | Shown | None = None,
        mention: bool = False,
    ) -> Question:
        text = f"{_NAME} {text}" if mention else text
        question = self._ask(Question(user, chat, text, tuple(files), quoting))
        question.delivered = self._may_read(question, text)
        pieces = [text] if len(text) <= 4096 else textwrap.wrap(text, 4096, replace_whitespace=False)
        for place, (piece, file) in enumerate(itertools.zip_longest(pieces, files)):
            if self._may_read(question, piece or ""):
                message = self._message(question, new_id() if place else question.id, piece or "", file)
                self.updates.push({"message": message})
        return question

    def command(
        self,
        user: User,
        chat: Chat,
        name: str,
        text: str = "",
        *,
        files: Sequence[File] = (),
        hide: Literal["private", "spoiler"] | None = None,
    ) -> Question:
        command = self.commands[hide or name]["command"]
        return self.say(user, chat, f"/{command}{'' if chat.direct else _NAME} {text}".strip(), files=files)

    def point_at(self, user: User, message: Question) -> Question:
        return self.say(user, message.chat, f"/annotate{_NAME}", quoting=message)

    def edit(self, question: Question, text: str) -> None:
        question.text = text
        message = self._message(question, question.id, text, next(iter(question.files), None))
        if self._may_read(question, text):
            self.updates.push({"edited_message": {**message, "edit_date": message["date"] + 1}})

    def press(self, user: User, answered: Question, label: str, *, under: Shown | None = None) -> Question:
        """Telegram does not check a button's data, so a client can claim that it was `under` any message."""
        shown, data = answered.button(label)
        shown = under or shown
        press = self._pressed[shown.id] = self._ask(Question(user, shown.chat, quoted=shown))
        message = message_json(shown.id, shown.chat, BOT)
        query = {"id": str(press.id), "from": user_json(user), "chat_instance": "1", "data": data}
        self.updates.push({"callback_query": {**query, "message": message}})
        return press

    def complete(self, user: User, typed: str) -> Question:
        question = self._ask(Question(user, self.direct(user)))
        query = {"id": str(question.id), "from": user_json(user), "query": typed[:256], "offset": ""}
        self.updates.push({"inline_query": query})
        return question

    def upgrade(self, group: Chat) -> Chat:
        """Turn a basic group into a supergroup, which has a new id."""
        moved = self._moved[group.id] = self.group(bot_is_admin=group.bot_is_admin)
        notice = message_json(new_id(), group, user_json(self.user()))
        self.updates.push({"message": {**notice, "migrate_to_chat_id": -moved.id}})
        return moved

    def _may_read(self, question: Question, text: str) -> bool:
        chat = question.chat
        addressed = chat.direct or text.startswith("/") or isinstance(question.quoted, Shown)
        return addressed or chat.bot_is_admin or not self.privacy

    def _message(self, question: Question, number: int, typed: str, file: File | None) -> Json:
        message = message_json(number, question.chat, user_json(question.user))
        text, entities = eat_markup(typed)
        if text:
            message |= (
                {"caption": text, "caption_entities": entities}
                if file
                else {"text": text, "entities": entities}
            )
        if file:
            message |= file_json(file)
        if len(question.files) > 1:
            message["media_group_id"] = str(question.id)
        if question.user.anonymous:
            message["sender_chat"] = message["chat"]
        quoted = question.quoted
        if isinstance(quoted, Shown):
            message["reply_to_message"] = {
                **message_json(quoted.id, quoted.chat, BOT),
                "text": quoted.rendered.text,
            }
        elif quoted and not question.chat.basic:
            file = next(iter(quoted.files), None)
            message["reply_to_message"] = self._message(quoted, quoted.id, quoted.text, file)
        elif question.chat.parent:
            opening = {"forum_topic_created": {"name": "Homework", "icon_color": 0}}
            message["reply_to_message"] = {**message_json(question.chat.id, question.chat, BOT), **opening}
        return message
