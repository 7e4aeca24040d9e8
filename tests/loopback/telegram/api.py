"""Telegram's Bot API, as far as the bot uses it, with its limits."""

import io
import json
import re
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from aiohttp import web
from PIL import Image

from tests.loopback.scene import Chat, File, Question, Rendered, Shown
from tests.loopback.server import FakePlatform, Json, RefusalError, read_form
from tests.loopback.telegram.formatting import render
from tests.loopback.telegram.payloads import BOT, member_json, message_json, user_json
from tests.loopback.telegram.updates import Updates


class TelegramApi(FakePlatform):
    """In `privacy` mode, which is the default, a bot sees only what is meant for it in a group."""

    token = "900:loopback-telegram-token-of-the-bot"
    answer_calls = frozenset(
        {"sendMessage", "sendPhoto", "sendDocument", "editMessageText", "editMessageMedia"}
    )

    def __init__(self, *, privacy: bool = True, **options: Any) -> None:
        super().__init__(**options)
        self.privacy = privacy
        self.updates = Updates()
        self.inline_button = ""
        self._moved: dict[int, Chat] = {}
        self._pressed: WeakValueDictionary[int, Question] = WeakValueDictionary()
        self._methods: dict[str, Callable[[Json], Any]] = {
            "getMe": lambda _: {**BOT, "can_read_all_group_messages": not self.privacy},
            "setMyCommands": self._set_commands,
            "deleteWebhook": lambda _: self.updates.delete_webhook(),
            "setWebhook": self._set_webhook,
            "getFile": self._get_file,
            "getChatMember": self._get_member,
            "sendChatAction": self._send_action,
            "sendMessage": self._send,
            "sendPhoto": self._send,
            "sendDocument": self._send,
            "editMessageText": self._edit,
            "editMessageMedia": self._edit,
            "deleteMessage": self._delete,
            "answerCallbackQuery": self._answer_press,
            "answerInlineQuery": self._answer_inline,
        }

    async def __aexit__(self, *error: object) -> None:
        self.updates.delete_webhook()
        await super().__aexit__(*error)

    def _routes(self) -> list[web.RouteDef]:
        return [
            web.post("/bot{token}/{method}", self._serve),
            web.get("/file/bot{token}/{file}", self._download),
        ]

    async def _serve(self, request: web.Request) -> web.Response:
        name, body = request.match_info["method"], await read_form(request)

        async def act() -> web.Response:
            if request.match_info["token"] != self.token:
                raise RefusalError(401, "Unauthorized")
            if name == "getUpdates":
                self.ready.set()
                result = await self.updates.poll(int(body.get("offset", 0)), float(body.get("timeout", 0)))
            else:
                result = self._methods[name](body)
            return web.json_response({"ok": True, "result": True if result is None else result})

        return await self._answer_call(request, name, body, act)

    def _refusal(self, refusal: RefusalError) -> web.Response:
        body = {"ok": False, "error_code": refusal.status, "description": refusal.description}
        parameters = {"parameters": refusal.parameters} if refusal.parameters else {}
        return web.json_response(body | parameters, status=refusal.status)

    def _set_commands(self, body: Json) -> None:
        self.commands = {command["command"]: command for command in json.loads(body["commands"])}
        self._require(all(re.fullmatch(r"[a-z0-9_]{1,32}", name) for name in self.commands), "command")

    def _set_webhook(self, body: Json) -> None:
        if not re.fullmatch(r"[\w-]{1,256}", body.get("secret_token", "none")):
            raise RefusalError(400, "Bad Request: secret token contains unallowed characters")
        self.updates.set_webhook(body["url"], body.get("secret_token", ""))
        self.ready.set()

    def _get_file(self, body: Json) -> Json:
        file = self._files.get(int(body["file_id"]))
        if file is None:
            raise RefusalError(400, "Bad Request: invalid file_id")
        self._require((file.size or len(file.content)) <= 20 * 1024 * 1024, "file is too big")
        return {"file_id": str(file.id), "file_unique_id": str(file.id), "file_path": str(file.id)}

    def _get_member(self, body: Json) -> Json:
        if int(body["user_id"]) == BOT["id"]:
            return member_json(BOT, admin=self._chat(body).bot_is_admin)
        user = self._users[int(body["user_id"])]
        return member_json(user_json(user), admin=user.admin)

    def _send_action(self, body: Json) -> None:
        if question := self._latest.get(self._chat(body).id):
            question.acknowledge()

    def _send(self, body: Json) -> Json:
        chat, file = self._chat(body), body.get("photo") or body.get("document")
        if "text" in chat.denied or ("pictures" in chat.denied and "photo" in body):
            raise RefusalError(400, "Bad Request: not enough rights to send that to the chat")
        self._count_against(body["chat_id"], *((5, 5) if chat.direct else (20, 60)))
        self._count_against("all", 30, 1)
        shown = self._fill(Shown(chat), body, file, body)
        question = self._latest.get(chat.id)
        if reply := json.loads(body.get("reply_parameters", "{}")):
            question = self._questions.get(reply["message_id"]) or self._pressed.get(reply["message_id"])
            if question is None or question.deleted:
                self._require(reply.get("allow_sending_without_reply"), "message to be replied not found")
        if question:
            self._post(question, shown)
            # The last message of an answer has the Delete button. A notice is bare text.
            question.note_answer(whole="Delete" in shown.buttons or not (shown.buttons or file))
        return message_json(shown.id, chat, BOT)

    def _edit(self, body: Json) -> Json:
        shown = self._existing(body)
        if media := json.loads(body.get("media", "{}")):
            self._fill(shown, media, body[media["media"].removeprefix("attach://")], body)
        elif shown.files:
            raise RefusalError(400, "Bad Request: there is no text in the message to edit")
        else:
            self._fill(shown, body, None, body)
        if question := self._pressed.get(shown.id) or self._askers.get(shown.id):
            question.note_answer()
        return message_json(shown.id, shown.chat, BOT)

    def _delete(self, body: Json) -> None:
        shown = self._existing(body)
        shown.deleted = True
        if press := self._pressed.get(shown.id):
            press.note_answer()

    def _answer_press(self, body: Json) -> None:
        press = self._questions.get(int(body["callback_query_id"]))
        if press is None:
            raise RefusalError(400, "Bad Request: query is too old")
        self._require(len(body.get("text", "")) <= 200, "callback notice")
        if "text" in body:
            press.notices.append(body["text"])
        press.note_answer(whole="text" in body)

    def _answer_inline(self, body: Json) -> None:
        query, results = self._questions[int(body["inline_query_id"])], json.loads(body["results"])
        self._require(len(results) <= 50, "inline results")
        query.choices = {
            result["title"]: self._render(result["input_message_content"], "message_text", 4096).text
            for result in results
        }
        self.inline_button = json.loads(body["button"])["text"]
        query.note_answer()

    def _chat(self, body: Json) -> Chat:
        number = abs(int(body["chat_id"]))
        if moved := self._moved.get(number):
            raise RefusalError(
                400, "Bad Request: group was upgraded", parameters={"migrate_to_chat_id": -moved.id}
            )
        chat = self._chats[int(body.get("message_thread_id", number))]
        if chat.direct and self._users[chat.id].blocked:
            raise RefusalError(403, "Forbidden: bot was blocked by the user")
        return chat

    def _existing(self, body: Json) -> Shown:
        shown = self._shown.get(int(body["message_id"]))
        if shown is None or shown.deleted:
            raise RefusalError(400, "Bad Request: message not found")
        return shown

    def _fill(self, shown: Shown, content: Json, file: File | None, body: Json) -> Shown:
        rendered = self._render(content, "caption", 1024) if file else self._render(content, "text", 4096)
        if file and "document" not in content:
            size = Image.open(io.BytesIO(file.content)).size
            self._require(len(file.content) <= 10 * 1024 * 1024, "photo is too large")
            self._require(sum(size) <= 10_000 and max(size) <= 20 * min(size), "PHOTO_INVALID_DIMENSIONS")
            file.name, file.spoiler = "photo.png", content.get("has_spoiler") in (True, "true")
        rows = json.loads(body.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        self._require(all(len(row) <= 8 for row in rows) and len(buttons) <= 100, "keyboard")
        self._require(all(1 <= len(data.encode()) <= 64 for data in buttons.values()), "BUTTON_DATA_INVALID")
        shown.rendered, shown.files, shown.buttons = rendered, [file] if file else [], buttons
        return shown

    def _render(self, content: Json, key: str, limit: int) -> Rendered:
        self._require(content.get("parse_mode") == "HTML", "parse mode")
        try:
            rendered, length = render(content[key])
        except ValueError as error:
            self._require(False, str(error))
        self._require(0 < length <= limit, f"{key} is empty or too long")
        return rendered
