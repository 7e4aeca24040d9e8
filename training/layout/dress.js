// Dresses a documentation page for training: restyles it, typesets its maths, adds more maths, and
// returns where every formula stands. `plan` comes from web_pages.py, which holds all the choices of style.
async (plan) => {
  let seed = plan.seed;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const make = (tag, style, ...children) => {
    const element = document.createElement(tag);
    element.style.cssText = style;
    element.append(...children);
    return element;
  };

  if (plan.unstyled) document.querySelectorAll("link:not([href*=katex]), style").forEach((sheet) => sheet.remove());
  document.head.append(make("style", "", plan.css));

  function typeset(formula, displayed) {
    const holder = make("span", "display:inline-block; white-space:nowrap; text-indent:0; font-weight:normal");
    holder.className = displayed ? "dressed-displayed" : "dressed-inline";
    if (formula.picture) {
      const picture = make("img", `width:${formula.width * plan.maths_size}em; max-width:none; display:block; margin:0`);
      picture.src = formula.picture;
      holder.append(picture);
      holder.style.verticalAlign = "middle";
    } else {
      holder.innerHTML = katex.renderToString(formula.latex, { displayMode: displayed, output: plan.output, throwOnError: false });
      if (holder.querySelector(".katex-error")) holder.replaceChildren();
    }
    const ruled = formula.picture && random() < plan.stray_rules;
    const rule = `display:inline-block; vertical-align:middle; padding-bottom:${3 + random() * 14}px; border-bottom:2px solid`;
    return ruled ? make("span", rule, holder) : holder;
  }

  function display(formula) {
    const side = `flex:none; order:${plan.numbers_first ? -1 : 1}`;
    const number = pick([`(${Math.ceil(random() * 400)})`, `(${Math.ceil(random() * 9)}.${Math.ceil(random() * 30)})`]);
    return make(
      "div",
      `display:flex; align-items:center; gap:0.7em; margin:${plan.gap}em 0`,
      make("div", `flex:1; ${plan.alignment}`, typeset(formula, true)),
      ...(random() < plan.numbered ? [make("span", side, number)] : []),
    );
  }

  // Long pages are cut to a stretch, since laying out the rest would take most of the time.
  const paragraphs = [...document.querySelectorAll("p, div.math, dd, li")];
  const first = pick(document.querySelectorAll("div.math, p.formulaDsp")) ?? pick(paragraphs) ?? document.body;
  const top = Math.max(0, first.getBoundingClientRect().top - random() * plan.height * 0.5);
  const near = (element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > top - 200 && box.top < top + plan.height * 1.3;
  };
  const anchor = paragraphs.find((element) => element.getBoundingClientRect().top >= top);
  const texts = [...document.querySelectorAll("p:not(.formulaDsp)")].filter((p) => near(p) && p.textContent.length > 30);
  const own = [...document.querySelectorAll("div.math, p.formulaDsp, span.math, img.formulaInl")].filter(near);

  for (const element of own) {
    const displayed = element.matches("div, p");
    const source = element.alt ?? element.querySelector("img")?.alt ?? element.textContent;
    const latex = source.match(/(?:\\[[(]|\$)([^]*)(?:\\[\])]|\$)/)?.[1] ?? "";
    // Several equations in one display are neither one formula nor clearly many: ours take their place.
    const usable = latex && !plan.pictures && !/\\\\/.test(latex.replace(/\\begin\{(\w?matrix|cases)\}[^]*?\\end\{\1\}/g, ""));
    const formula = usable ? { latex } : pick(displayed ? plan.displayed : plan.inline);
    element.replaceWith(displayed ? display(formula) : typeset(formula, false));
  }

  for (const paragraph of texts) {
    for (const node of [...paragraph.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE)) {
      const pieces = node.data.replace(/\\\([^]*?\\\)/g, "x").split(/(?<= )/);
      node.replaceWith(...pieces.flatMap((word) => (random() < plan.inline_share ? [word, typeset(pick(plan.inline), false), " "] : [word])));
    }
    for (let last = paragraph; random() < plan.display_share; ) {
      const added = [display(pick(plan.displayed))];
      if (random() < 0.6) {
        const words = pick(plan.joining_words).split("#");
        added.push(make("p", "", ...words.flatMap((each, index) => (index ? [typeset(pick(plan.inline), false), each] : [each]))));
      }
      last.after(...added);
      last = added.at(-1);
    }
  }

  document.body.getBoundingClientRect(); // fonts start to load at the first layout
  await Promise.all([document.fonts.ready, ...[...document.images].map((image) => image.decode().catch(() => {}))]);
  if (top > 0) anchor?.scrollIntoView({ behavior: "instant" });
  const boxes = (name) =>
    [...document.getElementsByClassName(name)].map((element) => element.getBoundingClientRect()).map((box) => [box.left, box.top, box.right, box.bottom]);
  return { displayed: boxes("dressed-displayed"), inline: boxes("dressed-inline") };
}
