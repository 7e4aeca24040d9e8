"""The peer in the load benchmark: a bot on the same chat libraries that only draws, with TeX."""

import asyncio
import contextlib
import io
import os
from concurrent.futures import ThreadPoolExecutor

import discord
from telegram import Update
from telegram.error import BadRequest
from telegram.ext import ApplicationBuilder, CommandHandler, Defaults

from adapters.discord.connection import count_shards, make_client
from benchmarks.tex import draw_with_tex

# One more than the cores, so that none idles between two runs of TeX.
_DRAWERS = ThreadPoolExecutor((os.cpu_count() or 1) + 1)
_REFUSAL = "TeX refused that."


async def draw(latex: str) -> bytes | None:
    return await asyncio.get_running_loop().run_in_executor(_DRAWERS, draw_with_tex, latex)


async def on_interaction(interaction: discord.Interaction, formula: str) -> None:
    await interaction.response.defer()
    if png := await draw(formula):
        await interaction.edit_original_response(attachments=[discord.File(io.BytesIO(png), "formula.png")])
    else:
        await interaction.edit_original_response(content=_REFUSAL)


async def on_update(update: Update, _: object) -> None:
    assert update.message and update.message.text
    if png := await draw(update.message.text.partition(" ")[2]):
        with contextlib.suppress(BadRequest):  # Telegram refuses a picture that is too thin
            await update.message.reply_photo(png, caption="Your formula", filename="formula.png")
            return
    await update.message.reply_text(_REFUSAL)


async def main() -> None:
    builder = ApplicationBuilder().token(os.environ["TELEGRAM_TOKEN"]).concurrent_updates(256)
    builder.defaults(Defaults(parse_mode="HTML"))
    telegram = builder.base_url(f"{os.environ['TELEGRAM_API_URL']}/bot").build()
    telegram.add_handler(CommandHandler("annotate", on_update))
    await telegram.initialize()
    await telegram.bot.set_my_commands([("annotate", "Draw a formula")])
    assert telegram.updater
    await telegram.updater.start_polling()
    await telegram.start()

    token = os.environ["DISCORD_TOKEN"]
    client = make_client(await count_shards(token, os.environ["DISCORD_API_URL"]), read_messages=False)
    tree = discord.app_commands.CommandTree(client)
    tree.command(name="annotate", description="Draw a formula")(on_interaction)
    await client.login(token)
    await tree.sync()
    await client.connect()


if __name__ == "__main__":
    asyncio.run(main())
