"""The scene in Telegram's JSON."""

import mimetypes
import time

from tests.loopback.scene import Chat, File, User
from tests.loopback.server import Json

BOT: Json = {"id": 900, "is_bot": True, "first_name": "Formulabel", "username": "formulabel_bot"}

_RIGHTS = (
    "manage_chat delete_messages manage_video_chats restrict_members promote_members change_info "
    "invite_users post_stories edit_stories delete_stories"
)


def user_json(user: User) -> Json:
    return {"id": user.id, "is_bot": False, "first_name": f"User {user.id}"}


def member_json(user: Json, *, admin: bool) -> Json:
    if not admin:
        return {"status": "member", "user": user}
    rights = {f"can_{right}": True for right in _RIGHTS.split()}
    return {"status": "administrator", "user": user, "can_be_edited": False, "is_anonymous": False, **rights}


def message_json(number: int, chat: Chat, sender: Json) -> Json:
    """A group's id is the negative of its chat's, and a topic's id is its chat's."""
    group = chat.parent or chat
    kind = "private" if chat.direct else "group" if chat.basic else "supergroup"
    where = {"id": group.id if chat.direct else -group.id, "type": kind}
    topic = {"message_thread_id": chat.id, "is_topic_message": True} if chat.parent else {}
    return {"message_id": number, "date": int(time.time()), "chat": where, "from": sender, **topic}


def file_json(file: File) -> Json:
    """A .jpg is sent as a photo, in two sizes, and anything else as a document."""
    common = {
        "file_id": str(file.id),
        "file_unique_id": str(file.id),
        "file_size": file.size or len(file.content),
    }
    if file.name.endswith(".jpg"):
        thumbnail = {"file_id": "0", "file_unique_id": "0", "width": 90, "height": 90}
        return {"photo": [thumbnail, {**common, "width": 1280, "height": 1280}]}
    return {"document": {**common, "file_name": file.name, "mime_type": mimetypes.guess_type(file.name)[0]}}
