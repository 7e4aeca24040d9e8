"""Discord's HTTP API, as far as the bot uses it, with its limits."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from aiohttp import web

from tests.loopback.discord.gateway import Gateway
from tests.loopback.discord.markdown import render
from tests.loopback.discord.payloads import APPLICATION, BOT, channel_json, guild_json, message_json
from tests.loopback.scene import Chat, File, Question, Shown, new_id
from tests.loopback.server import FakePlatform, Json, RefusalError, read_form

_MESSAGE, _THINKING, _IN_PLACE, _CHOICES, _FORM = 4, 5, 6, 8, 9
_EPHEMERAL = 1 << 6
_MEGABYTE = 1024 * 1024

Handler = Callable[[dict[str, str], Json], Any]


@dataclass
class _Response:
    """An interaction's first answer. `original` is the message that later calls edit or delete."""

    original: Shown | None
    is_new: bool


class DiscordApi(FakePlatform):
    """`message_intent` is the portal's switch. An interaction waits `patience` seconds for an answer."""

    token = "loopback.discord.token-of-the-bot"
    answer_calls = frozenset({"edit_original", "post_message", "edit_message"})

    def __init__(
        self, *, shards: int = 1, message_intent: bool = False, patience: float = 3, **options: Any
    ) -> None:
        super().__init__(**options)
        self.patience = patience
        self.identifies_left = 1000
        self.gateway = Gateway(shards, message_intent, self._guild, self.ready)
        self._responses: WeakKeyDictionary[Question, _Response] = WeakKeyDictionary()
        self._nonces: WeakKeyDictionary[Shown, str] = WeakKeyDictionary()

    def expire(self, interaction: Question) -> None:
        """Let its token run out, as it does after 15 minutes."""
        del self._questions[interaction.id]

    def _guild(self) -> Json:
        return guild_json([chat for chat in self._chats.values() if not chat.direct and chat.bot_is_member])

    def _routes(self) -> list[web.RouteDef]:
        original = "/webhooks/{application}/{token}/messages/@original"
        calls: list[tuple[str, str, Handler]] = [
            ("GET", "/users/@me", self._get_user),
            ("GET", "/oauth2/applications/@me", self._get_application),
            ("GET", "/gateway/bot", self._get_gateway),
            ("PUT", "/applications/{application}/commands", self._put_commands),
            ("POST", "/interactions/{interaction}/{token}/callback", self._callback),
            ("PATCH", original, self._edit_original),
            ("DELETE", original, self._delete_original),
            ("POST", "/users/@me/channels", self._open_direct),
            ("POST", "/channels/{channel}/typing", self._typing),
            ("POST", "/channels/{channel}/messages", self._post_message),
            ("PATCH", "/channels/{channel}/messages/{message}", self._edit_message),
            ("DELETE", "/channels/{channel}/messages/{message}", self._delete_message),
        ]
        return [
            *(
                web.route(method, f"/api/v10{path}", self._serving(handler))
                for method, path, handler in calls
            ),
            web.get("/gateway", self.gateway.connect),
            web.get("/attachments/{file}", self._download),
        ]

    def _serving(self, handler: Handler) -> Callable[[web.Request], Any]:
        async def serve(request: web.Request) -> web.Response:
            body = await _read_body(request)

            async def act() -> web.Response:
                if "token" not in request.match_info:
                    if request.headers.get("Authorization") != f"Bot {self.token}":
                        raise RefusalError(401, "401: Unauthorized")
                    self._count_against("all", 50, 1)
                result = handler(request.match_info, body)
                return web.Response(status=204) if result is None else _json(result)

            return await self._answer_call(request, handler.__name__.lstrip("_"), body, act)

        return serve

    def _refusal(self, refusal: RefusalError) -> web.Response:
        body = {"message": refusal.description, "code": refusal.code, **(refusal.parameters or {})}
        return _json(body, refusal.status)

    def _get_user(self, path: dict[str, str], body: Json) -> Json:
        return BOT

    def _get_application(self, path: dict[str, str], body: Json) -> Json:
        return APPLICATION

    def _get_gateway(self, path: dict[str, str], body: Json) -> Json:
        starts = {
            "total": 1000,
            "remaining": self.identifies_left,
            "reset_after": 60_000,
            "max_concurrency": 1,
        }
        url = self.url.replace("http", "ws") + "/gateway"
        return {"url": url, "shards": self.gateway.shards, "session_start_limit": starts}

    def _put_commands(self, path: dict[str, str], body: Json) -> list[Json]:
        for command in body["list"]:
            for each in (command, *command.get("options", ())):
                self._require(len(each["name"]) <= 32 and len(each.get("description", "")) <= 100, "command")
        self.commands = {command["name"]: command for command in body["list"]}
        return []

    def _callback(self, path: dict[str, str], body: Json) -> Json:
        question = self._questions.get(int(path["interaction"]))
        if question is not None and question in self._responses:
            raise RefusalError(400, "Interaction has already been acknowledged.", 40060)
        if question is None or time.monotonic() - question.asked_at > self.patience:
            raise RefusalError(404, "Unknown interaction", 10062)
        kind, data = body["type"], body.get("data") or {}
        original = None
        if kind in (_MESSAGE, _THINKING):
            original = Shown(question.chat, ephemeral=bool(data.get("flags", 0) & _EPHEMERAL))
        elif kind == _IN_PLACE and isinstance(question.quoted, Shown):
            original = question.quoted
        elif kind == _CHOICES:
            question.choices = {choice["name"]: choice["value"] for choice in data["choices"]}
            self._require(
                len(data["choices"]) <= 25 and all(len(n) <= 100 for n in question.choices), "choices"
            )
        else:
            self._require(kind == _FORM, "kind of response")
            question.form = data["components"][0]["component"]["value"]
            self._require(len(question.form or "") <= 4000 and len(data["title"]) <= 45, "form")
        if original and kind == _MESSAGE:
            self._post(question, self._fill(original, data))
        self._responses[question] = _Response(original, is_new=kind == _THINKING)
        question.note_answer(whole=kind not in (_THINKING, _IN_PLACE))
        return {"interaction": {"id": path["interaction"], "type": 2}}

    def _edit_original(self, path: dict[str, str], body: Json) -> Json:
        question, response, original = self._original(path)
        before = (original.rendered, original.buttons)
        self._fill(original, body)
        if response.is_new and original not in question.messages:
            self._post(question, original)
        # A retry after a late fault changes nothing that anyone sees.
        question.note_answer(whole=before != (original.rendered, original.buttons))
        return message_json(original.id, original.chat, BOT)

    def _delete_original(self, path: dict[str, str], body: Json) -> None:
        question, _, original = self._original(path)
        original.deleted = True
        question.note_answer()

    def _original(self, path: dict[str, str]) -> tuple[Question, _Response, Shown]:
        question = self._questions.get(int(path["token"].removeprefix("token-")))
        if question is None or (response := self._responses.get(question)) is None:
            raise RefusalError(401, "Invalid Webhook Token", 50027)
        if response.original is None or response.original.deleted:
            raise RefusalError(404, "Unknown Message", 10008)
        return question, response, response.original

    def _open_direct(self, path: dict[str, str], body: Json) -> Json:
        return channel_json(self._chats[int(body["recipient_id"])])

    def _typing(self, path: dict[str, str], body: Json) -> None:
        if question := self._latest.get(self._writable(path).id):
            question.acknowledge()

    def _post_message(self, path: dict[str, str], body: Json) -> Json:
        chat, reference = self._writable(path), body.get("message_reference")
        if ("pictures" in chat.denied and body.get("embeds")) or ("history" in chat.denied and reference):
            raise RefusalError(403, "Missing Permissions", 50013)
        question = (
            self._questions.get(int(reference["message_id"])) if reference else self._latest.get(chat.id)
        )
        if reference and (question is None or question.deleted):
            self._require(not reference.get("fail_if_not_exists", True), "reply to a deleted message")
        if question is None:
            return message_json(new_id(), chat, BOT)
        if body.get("enforce_nonce"):
            for earlier in question.messages:
                if self._nonces.get(earlier) == body["nonce"]:
                    return message_json(earlier.id, chat, BOT)
        self._count_against(chat.id, 5, 5)
        shown = self._post(question, self._fill(Shown(chat), body))
        self._nonces[shown] = body.get("nonce", "")
        question.note_answer()
        return message_json(shown.id, chat, BOT)

    def _edit_message(self, path: dict[str, str], body: Json) -> Json:
        shown = self._fill(self._existing(path), body)
        self._askers[shown.id].note_answer()
        return message_json(shown.id, shown.chat, BOT)

    def _delete_message(self, path: dict[str, str], body: Json) -> None:
        self._existing(path).deleted = True

    def _existing(self, path: dict[str, str]) -> Shown:
        shown = self._shown.get(int(path["message"]))
        if shown is None or shown.deleted:
            raise RefusalError(404, "Unknown Message", 10008)
        return shown

    def _writable(self, path: dict[str, str]) -> Chat:
        chat = self._chats[int(path["channel"])]
        if chat.direct and self._users[chat.id].blocked:
            raise RefusalError(403, "Cannot send messages to this user", 50007)
        if "text" in chat.denied or not chat.bot_is_member:
            raise RefusalError(403, "Missing Permissions", 50013)
        return chat

    def _fill(self, shown: Shown, body: Json) -> Shown:
        content, embeds = body.get("content") or "", body.get("embeds") or []
        descriptions = [embed["description"] for embed in embeds]
        files = [value for value in body.values() if isinstance(value, File)]
        rows = [row["components"] for row in body.get("components") or []]
        buttons = [button for row in rows for button in row]
        self._require(content or embeds or files, "empty message")
        self._require(len(content) <= 2000, "content")
        self._require(len(embeds) <= 10 and all(0 < len(each) <= 4096 for each in descriptions), "embed")
        self._require(sum(map(len, descriptions)) <= 6000, "all embeds")
        self._require(len(files) <= 10 and all(len(file.content) <= 10 * _MEGABYTE for file in files), "file")
        self._require(sum(len(file.content) for file in files) <= 25 * _MEGABYTE, "all files")
        self._require(len(rows) <= 5 and all(len(row) <= 5 for row in rows), "rows of buttons")
        self._require(all(0 < len(each["label"]) <= 80 for each in buttons), "label")
        self._require(len({each["custom_id"][:100] for each in buttons}) == len(buttons), "custom_id")
        self._require(body.get("allowed_mentions") == {"parse": []}, "a mention could ping")
        for file, described in zip(files, body.get("attachments") or [], strict=True):
            file.alt, file.spoiler = described.get("description"), file.name.startswith("SPOILER_")
            self._require(len(file.alt or "") <= 1024, "alt text")
        attached = {f"attachment://{file.name}" for file in files}
        self._require({embed["image"]["url"] for embed in embeds if "image" in embed} <= attached, "image")
        shown.rendered = render(list(filter(None, [content, *descriptions])))
        shown.files = files
        shown.buttons = {button["label"]: button["custom_id"] for button in buttons}
        return shown


async def _read_body(request: web.Request) -> Json:
    if request.content_type == "multipart/form-data":
        form = await read_form(request)
        return {**json.loads(form.pop("payload_json")), **form}
    body = await request.json() if request.can_read_body else {}
    return {"list": body} if isinstance(body, list) else body


def _json(body: object, status: int = 200) -> web.Response:
    # The library wants exactly this type, and takes a 429 without "Via" for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)
