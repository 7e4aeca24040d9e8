"""Answers to Telegram's messages and button presses."""

import contextlib
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import telegram
from telegram.constants import CallbackQueryLimit, ChatAction, ChatMemberStatus, ChatType, MessageLimit
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from adapters.telegram.markup import to_html
from adapters.telegram.outgoing import Outgoing, compose
from adapters.typing_sign import showing
from bot.errors import NoPrivateChatError, UndeliverableError
from bot.replies import Power, Reply
from bot.requests import Visibility
from bot.text import Text, clip, plain

_ACTION_SECONDS = 4.5  # the sign lasts for 5


@dataclass(frozen=True)
class _Place:
    chat: int
    topic: int | None = None
    reply_to: int | None = None


class TelegramResponder:
    """`message` is the question, or the answer whose button made the `query`. Names are "chat/message"."""

    def __init__(
        self,
        bot: telegram.Bot,
        message: telegram.MaybeInaccessibleMessage,
        user: int,
        query: telegram.CallbackQuery | None = None,
    ) -> None:
        self._bot = bot
        self._user = user
        self._query = query
        self._in_group = message.chat.type != ChatType.PRIVATE
        in_topic = isinstance(message, telegram.Message) and message.is_topic_message
        topic = message.message_thread_id if in_topic and isinstance(message, telegram.Message) else None
        self._here = _Place(message.chat.id, topic, message.message_id)

    @contextlib.asynccontextmanager
    async def working(self, visibility: Visibility) -> AsyncIterator[None]:
        await self.answer_query()
        async with showing(self._show_action, _ACTION_SECONDS):
            yield

    async def send(self, reply: Reply, visibility: Visibility, replacing: Sequence[str]) -> Sequence[str]:
        privately = visibility == "private" and self._in_group
        # Whoever writes as a group or a channel has its id, so their "own" chat is a public one.
        if privately and self._user < 0:
            raise NoPrivateChatError
        place = _Place(self._user) if privately else self._here
        spoiler = visibility == "spoiler"
        messages = await compose(reply, spoiler=spoiler)
        with _giving_up():
            if len(messages) == len(replacing) == 1 and await self._edit(
                replacing[0], place, messages[0], spoiler
            ):
                return replacing
            await self._remove(replacing)
            try:
                return await self._post_all(messages, place, spoiler)
            except (Forbidden, BadRequest):
                # A bot cannot be the first to write to someone.
                if privately:
                    raise NoPrivateChatError from None
                raise

    async def notify(self, notice: Text) -> None:
        if self._query:
            await self.answer_query(clip(plain(notice), CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH))
            return
        with _giving_up():
            message = Outgoing(to_html(notice, MessageLimit.MAX_TEXT_LENGTH), None)
            await self._post_all([message], self._here, spoiler=False)

    async def delete(self, messages: Sequence[str]) -> None:
        # An answer whose sending broke off has no names on record, but its button is on a message.
        await self._remove(messages or [f"{self._here.chat}/{self._here.reply_to}"])

    async def may(self, power: Power) -> bool:
        member = await self._member(self._user)
        if isinstance(member, telegram.ChatMemberAdministrator):
            return member.can_delete_messages if power == "moderate" else member.can_manage_chat
        return isinstance(member, telegram.ChatMemberOwner)

    async def sees_pictures(self) -> bool:
        if self._bot.bot.can_read_all_group_messages:
            return True
        member = await self._member(self._bot.id)
        return member is not None and member.status == ChatMemberStatus.ADMINISTRATOR

    async def answer_query(self, notice: str | None = None) -> None:
        """Stop the pressed button's spinner, once. The query may have expired; the answer is still wanted."""
        query, self._query = self._query, None
        if query:
            with contextlib.suppress(TelegramError):
                await query.answer(notice, show_alert=notice is not None)

    async def _remove(self, messages: Sequence[str]) -> None:
        for name in messages:
            # Someone may have deleted it already.
            with _giving_up(), contextlib.suppress(BadRequest):
                await self._bot.delete_message(*_locate(name))

    async def _show_action(self) -> None:
        with _giving_up():
            await self._bot.send_chat_action(self._here.chat, ChatAction.TYPING, self._here.topic)

    async def _member(self, user: int) -> telegram.ChatMember | None:
        try:
            return await self._bot.get_chat_member(self._here.chat, user)
        except TelegramError:
            return None

    async def _post_all(self, messages: Sequence[Outgoing], place: _Place, spoiler: bool) -> list[str]:
        names = []
        for message in messages:
            try:
                sent = await self._post(message, place, spoiler)
            except ChatMigrated as moved:
                place = _Place(moved.new_chat_id)
                sent = await self._post(message, place, spoiler)
            names.append(f"{sent.chat_id}/{sent.message_id}")
        return names

    async def _post(self, message: Outgoing, place: _Place, spoiler: bool) -> telegram.Message:
        common: dict[str, Any] = {"message_thread_id": place.topic, "reply_markup": message.keyboard}
        if place.reply_to:
            common["reply_parameters"] = telegram.ReplyParameters(
                place.reply_to, allow_sending_without_reply=True
            )
        if message.document:
            content, name = message.document.content, message.document.name
            return await self._bot.send_document(place.chat, content, message.html, filename=name, **common)
        if message.photo:
            try:
                return await self._bot.send_photo(
                    place.chat, message.photo, message.html, has_spoiler=spoiler, **common
                )
            except BadRequest as error:
                # A group may allow text but no photos, and the names are still worth having.
                if "rights" not in error.message:
                    raise
        return await self._bot.send_message(place.chat, message.html, **common)

    async def _edit(self, name: str, place: _Place, message: Outgoing, spoiler: bool) -> bool:
        """False if it cannot become the new message: it is gone, or elsewhere, or would lose its photo."""
        chat, number = _locate(name)
        if chat != place.chat or message.document:
            return False
        try:
            if message.photo:
                photo = telegram.InputMediaPhoto(message.photo, message.html, has_spoiler=spoiler)
                await self._bot.edit_message_media(photo, chat, number, reply_markup=message.keyboard)
            else:
                await self._bot.edit_message_text(message.html, chat, number, reply_markup=message.keyboard)
        except BadRequest as error:
            return "not modified" in error.message
        return True


def _locate(name: str) -> tuple[int, int]:
    chat, message = name.split("/")
    return int(chat), int(message)


@contextlib.contextmanager
def _giving_up() -> Iterator[None]:
    """The transport has already retried what can be retried."""
    try:
        yield
    except TelegramError as error:
        raise UndeliverableError(error.message) from None
