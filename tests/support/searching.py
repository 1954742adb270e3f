"""Searching people and listings through the API."""

SEARCH = """query($text: String, $criteria: CriteriaInput, $sort: MarketSort, $descending: Boolean,
    $first: Int, $after: String) {
  found: ROOT(text: $text, criteria: $criteria, sort: $sort, descending: $descending,
      first: $first, after: $after) {
    totalCount pageInfo { hasNextPage endCursor } edges { cursor node { NODE } } } }"""


async def search(viewer, root="professionals", node="name", **arguments):
    query = SEARCH.replace("ROOT", root).replace("NODE", node)
    return (await viewer.query(query, **arguments)).found


async def names(viewer, **arguments):
    return [edge.node.name for edge in (await search(viewer, **arguments)).edges]


async def listed(viewer, **arguments):
    found = await search(viewer, "listings", "professional { name }", **arguments)
    return [edge.node.professional.name for edge in found.edges]


async def walk(viewer, **arguments):
    found, after = [], None
    while True:
        page = await search(viewer, first=2, after=after, **arguments)
        found += [edge.node.name for edge in page.edges]
        after = page.page_info.end_cursor
        if not page.page_info.has_next_page:
            assert len(found) == page.total_count
            return found
