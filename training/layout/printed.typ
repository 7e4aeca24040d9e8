// A page of a paper, a book or a manual. Formulas and figures are left blank, to be pasted in.
#let plan = json(bytes(sys.inputs.plan))
#let slot(item, ..options) = box(
  width: item.width * 1pt, height: item.height * 1pt, ..options,
  place(top + left, context [#metadata((
    id: item.id, page: here().page(), x: here().position().x.pt(), y: here().position().y.pt(),
  ))<slot>]),
)
#let run(pieces) = pieces.map(piece => if type(piece) == str { piece } else { slot(piece, baseline: 22%) }).join(" ")

#set page(
  width: plan.width * 1pt, height: plan.height * 1pt, margin: plan.size * 2.5pt, columns: plan.columns,
  numbering: "1", header: if plan.justify { emph(plan.header) },
)
#set columns(gutter: plan.size * 1.6pt)
#set text(font: plan.font, size: plan.size * 1pt)
#set par(justify: plan.justify, leading: plan.leading * 1em, first-line-indent: plan.indent * 1em)
#set heading(numbering: if plan.justify { "1.1" })
#show raw: set text(font: plan.code_font, size: plan.size * plan.code_size * 1pt)

#for item in plan.blocks {
  if item.kind == "prose" {
    par(run(item.pieces))
  } else if item.kind == "display" {
    block(width: 100%, above: plan.gap * 1em, below: plan.gap * 1em, {
      if plan.centred { align(center, slot(item)) } else { pad(left: 2em, slot(item)) }
      place(horizon + if plan.numbers_first { left } else { right }, item.number)
    })
  } else if item.kind == "heading" {
    align(if item.centred { center } else { left }, heading(level: 2, item.text))
  } else if item.kind == "list" {
    (if item.centred { enum } else { list })(indent: 1em, ..item.lines.map(run))
  } else if item.kind == "code" {
    block(width: 100%, inset: 0.6em, fill: if item.centred { luma(238) }, raw(item.text, lang: if plan.justify { "py" }, block: true))
  } else if item.kind == "table" {
    align(center, table(columns: 3, stroke: if item.centred { 0.5pt }, ..item.cells))
  } else {
    figure(slot(item), caption: run(item.pieces))
  }
}
