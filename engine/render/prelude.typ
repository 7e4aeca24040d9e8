// The terms in which markup.py writes. formula.py binds the colours and the fonts before this.

#let unit = 16pt // the em of the formula, which does not shrink in scripts
#let radius = 0.3 * unit // of a number's disc
#let gap = 0.16 * unit // between glyphs and an outline
#let pen = 0.055 * unit

#set page(width: auto, height: auto, margin: 0.6 * unit, fill: paper)
// Edges at the ink's bounds, and no leading for maths to hang into, make boxes hold all of their glyphs.
#set text(size: unit, fill: ink, top-edge: "bounds", bottom-edge: "bounds", fallback: false)
#set par(leading: 0pt)
#set math.mat(delim: none, row-gap: 0.45em, column-gap: 0.9em)
#show math.equation: set text(font: ("New Computer Modern Math", ..fonts), weight: 450)

// An operand that takes no room.
#let ghost = math.class("normal", "")

#let framed(body, stroke: 0.04 * unit + ink, ..style) = math.class("normal", box(
  inset: 0.1 * unit,
  box(stroke: stroke, inset: gap, ..style, $body$),
))

#let slip(body) = framed(
  body,
  stroke: (paint: slip-colour, thickness: 1.2 * pen, dash: (0.17 * unit, 0.11 * unit)),
  fill: slip-colour.transparentize(85%),
)

#let prose(words) = text(font: fonts, words)

#let opaque(source) = framed(
  text(font: ("DejaVu Sans Mono", ..fonts), size: 0.7em, fill: faint, source),
  stroke: (paint: faint, thickness: 0.7 * pen, dash: "dotted"),
)

#let badge(number, colour) = box(
  width: 2 * radius,
  height: 2 * radius,
  radius: radius,
  fill: colour,
  align(center + horizon, $#text(
    font: "DejaVu Sans Mono",
    weight: "bold",
    size: if number < 10 { 0.48 * unit } else { 0.38 * unit },
    fill: paper,
    str(number),
  )$),
)

// The numbers sit on the top edge, with room kept for them on both of its sides.
#let outlined(body, colour, ..badges) = math.class("normal", box(
  inset: (top: radius + pen, rest: 0.11 * unit),
  box(stroke: pen + colour, radius: gap, inset: (top: radius + 1.5 * pen, rest: gap), {
    place(top + left, dx: -0.06 * unit, dy: -2 * radius - 1.5 * pen, stack(dir: ltr, spacing: pen, ..badges))
    $body$
  }),
))

// Chat apps blow up a tiny picture and crop or refuse a thin one, so both are padded. A huge one shrinks.
#let picture(body) = context {
  let (width, height) = measure(body)
  let (wide, high) = (calc.max(width, height / 8, 9 * unit), calc.max(height, width / 8, 1.6 * unit))
  let factor = calc.min(1, 36 * unit / calc.max(wide, high))
  box(width: wide * factor, height: high * factor, place(center + horizon, scale(
    factor * 100%,
    box(width: width + 1pt, height: height, body),
  )))
}
