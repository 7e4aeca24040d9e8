"""The scene in Discord's JSON."""

import mimetypes

from tests.loopback.scene import Chat, File, User
from tests.loopback.server import Json

BOT_ID = 900
# These fall on different shards. The bot is a member of the first only.
GUILD_ID = 1 << 22
OTHER_GUILD_ID = 2 << 22
BOT: Json = {"id": str(BOT_ID), "username": "Formulabel", "discriminator": "0", "avatar": None, "bot": True}
APPLICATION: Json = {
    "id": str(BOT_ID),
    "name": "Formulabel",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": BOT,
    "verify_key": "",
}

_MANAGE = 1 << 4 | 1 << 13
_VIEW = 1 << 10
_BITS = {"text": 1 << 11 | 1 << 38, "pictures": 1 << 14 | 1 << 15, "history": 1 << 16}
_EVERYONE = _VIEW | sum(_BITS.values())
_WHEN = "2026-01-01T00:00:00+00:00"


def user_json(user: User) -> Json:
    return {"id": str(user.id), "username": f"user{user.id}", "discriminator": "0", "avatar": None}


def member_json(user: Json, *, admin: bool = False) -> Json:
    permissions = str(_EVERYONE | _MANAGE * admin)
    return {"user": user, "roles": [], "joined_at": _WHEN, "flags": 0, "permissions": permissions}


def guild_of(chat: Chat) -> Json:
    return {} if chat.direct else {"guild_id": str(GUILD_ID if chat.bot_is_member else OTHER_GUILD_ID)}


def channel_json(chat: Chat) -> Json:
    if chat.direct:
        return {"id": str(chat.id), "type": 1, "recipients": [user_json(User(id=chat.id))]}
    channel = {"id": str(chat.id), "name": "maths", **guild_of(chat)}
    if chat.parent:
        archive = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _WHEN}
        counts = {"message_count": 0, "member_count": 0, "owner_id": "1", "thread_metadata": archive}
        return {**channel, "type": 11, "parent_id": str(chat.parent.id), **counts}
    denied = {
        "id": str(BOT_ID),
        "type": 1,
        "allow": "0",
        "deny": str(sum(_BITS[each] for each in chat.denied)),
    }
    return {**channel, "type": 0, "position": 0, "permission_overwrites": [denied]}


def guild_json(chats: list[Chat]) -> Json:
    return {
        "id": str(GUILD_ID),
        "name": "Study hall",
        "owner_id": "1",
        "unavailable": False,
        "roles": [{"id": str(GUILD_ID), "name": "@everyone", "permissions": str(_EVERYONE)}],
        "members": [member_json(BOT)],
        "channels": [channel_json(chat) for chat in chats if not chat.parent],
        "threads": [channel_json(chat) for chat in chats if chat.parent],
    }


def attachment_json(file: File, server: str) -> Json:
    url = f"{server}/attachments/{file.id}"
    return {
        "id": str(file.id),
        "filename": file.name,
        "content_type": mimetypes.guess_type(file.name)[0],
        "size": file.size or len(file.content),
        "url": url,
        "proxy_url": url,
    }


def message_json(number: int, chat: Chat, author: Json) -> Json:
    """Without content, as it comes to a bot that lacks the message intent."""
    empty: Json = {"content": "", "attachments": [], "embeds": [], "mentions": []}
    return {
        "id": str(number),
        "channel_id": str(chat.id),
        "type": 0,
        "author": author,
        **empty,
        **guild_of(chat),
    }
