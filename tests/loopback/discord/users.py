"""What people do on Discord, as the events that reach a bot."""

from collections.abc import Sequence
from typing import Any, Literal

from discord.utils import snowflake_time

from tests.loopback.discord import payloads
from tests.loopback.discord.api import DiscordApi
from tests.loopback.discord.payloads import BOT, BOT_ID, attachment_json, message_json, user_json
from tests.loopback.scene import Chat, File, Question, Shown, User
from tests.loopback.server import Json

_COMMAND, _COMPONENT, _AUTOCOMPLETE, _FORM = 2, 3, 4, 5
_MENTION = f"<@{BOT_ID}>"


class FakeDiscord(DiscordApi):
    def group(self, **traits: Any) -> Chat:
        chat = super().group(**traits)
        if chat.bot_is_member:
            self.gateway.dispatch(
                "THREAD_CREATE" if chat.parent else "CHANNEL_CREATE", payloads.channel_json(chat)
            )
        return chat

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
        if len(text) > 2000:
            text, files = "", (*files, File("message.txt", text.encode()))
        text = f"{_MENTION} {text}" if mention else text
        question = self._ask(Question(user, chat, text, tuple(files), quoting))
        question.delivered = self._may_read(question)
        if chat.bot_is_member:
            self.gateway.dispatch("MESSAGE_CREATE", self._message(question))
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
        declared = {option["type"]: option["name"] for option in self.commands[name].get("options", ())}
        options: list[Json] = [{"name": declared[3], "type": 3, "value": text[:6000]}] if text else []
        options += [{"name": declared[11], "type": 11, "value": str(file.id)} for file in files[:1]]
        options += [{"name": hide, "type": 5, "value": True}] if hide else []
        resolved = {"attachments": {str(file.id): attachment_json(file, self.url) for file in files}}
        data = {"name": name, "type": 1, "options": options, "resolved": resolved}
        return self._interact(Question(user, chat, text, tuple(files)), _COMMAND, data)

    def point_at(self, user: User, message: Question) -> Question:
        (name,) = (name for name, command in self.commands.items() if command["type"] == 3)
        resolved = {"messages": {str(message.id): self._message(message, whole=True)}}
        data = {"name": name, "type": 3, "target_id": str(message.id), "resolved": resolved}
        return self._interact(Question(user, message.chat, quoted=message), _COMMAND, data)

    def edit(self, question: Question, text: str) -> None:
        question.text = f"{_MENTION} {text}" if _MENTION in question.text else text
        question.edited = True
        self.pin(question)

    def pin(self, question: Question) -> None:
        """It comes as an update of the whole message, as a link preview does."""
        message = self._message(question)
        if question.edited:
            message["edited_timestamp"] = snowflake_time(question.id).isoformat()
        self.gateway.dispatch("MESSAGE_UPDATE", message)

    def press(self, user: User, answered: Question, label: str) -> Question:
        shown, key = answered.button(label)
        data = {"custom_id": key, "component_type": 2}
        message = message_json(shown.id, shown.chat, BOT)
        return self._interact(Question(user, shown.chat, quoted=shown), _COMPONENT, data, message=message)

    def submit(self, opened: Question, text: str) -> Question:
        """Fill in the form that a press has opened."""
        box = {"type": 18, "component": {"type": 4, "custom_id": "formula", "value": text}}
        return self._interact(
            Question(opened.user, opened.chat), _FORM, {"custom_id": "correct", "components": [box]}
        )

    def complete(self, user: User, typed: str) -> Question:
        options = [{"name": "term", "type": 3, "value": typed, "focused": True}]
        data = {"name": "formulas", "type": 1, "options": options}
        return self._interact(Question(user, self.direct(user)), _AUTOCOMPLETE, data)

    def _may_read(self, message: Question) -> bool:
        addressed = message.chat.direct or _MENTION in message.text or isinstance(message.quoted, Shown)
        return message.chat.bot_is_member and (addressed or self.gateway.has_content)

    def _message(self, message: Question, *, whole: bool = False) -> Json:
        data = message_json(message.id, message.chat, user_json(message.user))
        if whole or self._may_read(message):
            data["content"] = message.text
            data["attachments"] = [attachment_json(file, self.url) for file in message.files]
        if _MENTION in message.text or isinstance(message.quoted, Shown):
            data["mentions"] = [BOT]
        if quoted := message.quoted:
            original = (
                message_json(quoted.id, quoted.chat, BOT)
                if isinstance(quoted, Shown)
                else self._message(quoted)
            )
            reference = {"message_id": str(quoted.id), "channel_id": str(quoted.chat.id)}
            data |= {"type": 19, "message_reference": reference, "referenced_message": original}
        return data

    def _interact(self, question: Question, kind: int, data: Json, **more: Json) -> Question:
        user, chat = user_json(question.user), question.chat
        who = (
            {"user": user}
            if chat.direct
            else {"member": payloads.member_json(user, admin=question.user.admin)}
        )
        installed_by = {"0": str(payloads.GUILD_ID)} if chat.bot_is_member else {"1": user["id"]}
        event = {
            "id": str(self._ask(question).id),
            "type": kind,
            "token": f"token-{question.id}",
            "version": 1,
            "application_id": str(BOT_ID),
            "attachment_size_limit": 10 * 1024 * 1024,
            "authorizing_integration_owners": installed_by,
            "context": int(chat.direct),
            "channel": payloads.channel_json(chat),
            "data": {"id": "1", **data},
        }
        self.gateway.dispatch("INTERACTION_CREATE", {**event, **payloads.guild_of(chat), **who, **more})
        return question
