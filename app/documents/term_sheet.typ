// Every word arrives as a JSON string, and Typst never reads a string as markup.
#let sheet = json(bytes(sys.inputs.data))
#let (ink, accent, muted, rule) = (rgb("#1b2430"), rgb("#12395b"), rgb("#596675"), rgb("#d5dbe2"))
#let is-arabic = sheet.language == "ar"
#let fonts = ("IBM Plex Sans", "IBM Plex Sans Arabic")
#let small = text.with(size: 8pt, fill: muted)
#let figures(body) = text(dir: ltr, body)

#set document(title: sheet.title, author: "Mercato")
#set text(
  // Text is shaped again wherever the first font lacks it, so the likelier one leads.
  font: if is-arabic { fonts.rev() } else { fonts },
  lang: sheet.language,
  size: 9pt,
  fill: ink,
  hyphenate: false,
)
#set par(leading: if is-arabic { 0.9em } else { 0.65em }, spacing: 1em)
#set page(
  paper: "a4",
  margin: (x: 18mm, top: 18mm, bottom: 22mm),
  footer: small(grid(
    columns: (1fr, auto, auto),
    stroke: (top: 0.5pt + rule),
    inset: (top: 6pt, x: 4pt),
    sheet.footer,
    pad(x: 10pt, figures(sheet.reference)),
    context figures[#counter(page).get().first() / #counter(page).final().first()],
  )),
)
#show heading: set text(fill: accent, weight: "semibold", size: 12pt)

#let cells(row, has-amounts) = {
  let weighted = if row.is-total { text.with(weight: "semibold", fill: ink) } else { it => it }
  let value = {
    if row.amount != none { weighted(figures(row.amount)) }
    if row.amount != none and row.counts-as != none { linebreak() }
    if row.counts-as != none { small(row.counts-as) }
  }
  let contents = (text(fill: muted, weighted(row.label)), row.text)
  if has-amounts { contents.push(value) }
  // Only a long text may run over a page's end.
  contents.map(table.cell.with(
    breakable: row.text.len() > 600,
    fill: if row.is-total { accent.lighten(93%) },
  ))
}

#let section(it) = {
  let has-amounts = it.rows.any(row => row.amount != none or row.counts-as != none)
  let widest = calc.max(..it.rows.map(row => if row.amount == none { 0 } else { row.amount.len() }))
  let label = calc.max(20, ..it.rows.map(row => row.label.clusters().len())) * 4.6pt
  let columns = (label + 4pt, 1fr) + if has-amounts { (calc.max(20, widest + 3) * 5.2pt,) }
  let length = it.rows.map(row => row.text.len() + 100).sum()
  block(above: 10pt, breakable: length > 1200, {
    table(
      columns: columns,
      // Figures line up on their last digit in either language.
      align: (start, start, right),
      inset: (x: 4pt, y: if is-arabic { 5.5pt } else { 4.5pt }),
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.4pt + rule }),
      table.header(table.cell(colspan: columns.len(), text(weight: "semibold", it.title))),
      ..it.rows.map(row => cells(row, has-amounts)).flatten(),
    )
    if it.note != none { block(above: 5pt, inset: (x: 4pt), small(it.note)) }
  })
}

#block(width: 100%, fill: accent, inset: 14pt, radius: 2pt, {
  set text(fill: white)
  grid(
    columns: (1fr, auto),
    text(size: 8pt, weight: "semibold", tracking: 1.5pt, "MERCATO"),
    box(stroke: 0.6pt + white, radius: 2pt, outset: (y: 4pt), inset: (x: 6pt), sheet.status),
  )
  block(above: 12pt, text(size: 17pt, weight: "semibold", sheet.title))
  block(above: 12pt, text(size: 10.5pt, sheet.subtitle))
})
#block(inset: (x: 4pt), small(sheet.notice))
#for warning in sheet.warnings {
  block(width: 100%, fill: rgb("#fdf3dc"), inset: 6pt, radius: 2pt, text(size: 8pt, warning))
}

#for part in sheet.parts {
  block(above: 20pt, sticky: true, inset: (x: 4pt), grid(
    columns: (auto, 1fr),
    align: (start + bottom, end + bottom),
    heading(part.title), if part.subtitle != none { small(part.subtitle) },
  ))
  part.sections.map(section).join()
}
