-- Numbers the entities, and gathers what each is called and what links to it.

-- With no pages at all, the items themselves are the entities.
CREATE TABLE entities AS
SELECT (row_number() OVER (ORDER BY rank, id, title, page) - 1)::INTEGER AS row, *
FROM (
    SELECT page, rank, wiki, id, title, length, merged.item
    FROM (SELECT entity AS page, min(rank) AS rank, arg_min(item, rank) AS item FROM members
        GROUP BY entity) AS merged
    JOIN heads USING (page)
    UNION ALL
    SELECT serial, 0, NULL, item[2:]::BIGINT, coalesce(labels[1].label, sitelinks[1].title), 0, item
    FROM items
    WHERE NOT EXISTS (FROM pages) AND 'Q4167410' NOT IN classes
        AND len(labels) + len(sitelinks) > 0
);

CREATE TABLE page_rows AS
SELECT members.page, row, members.rank FROM members JOIN entities ON entities.page = entity;

-- A disambiguation page has no row.
CREATE TABLE title_rows AS SELECT address, page, row FROM titles LEFT JOIN page_rows USING (page);

-- Every name of an entity. The first in each language becomes its label, and the rest aliases.
CREATE TABLE names AS
SELECT row, title AS name, language, wiki, if(wiki = 'simplewiki', 5, place) AS place
FROM (
    SELECT row, wiki, title, 0 AS place FROM page_rows JOIN heads USING (page)
    UNION ALL SELECT row, wiki, title, 2 FROM page_rows JOIN translations USING (page)
    UNION ALL SELECT row, sitelinks.wiki, sitelinks.title, 4 FROM entities JOIN sitelinks USING (item)
) JOIN editions USING (wiki)
UNION ALL
SELECT row, label.label, label.language, NULL, 6
FROM (SELECT row, unnest(labels) AS label FROM entities JOIN items USING (item))
UNION ALL
SELECT row, unnest(names), NULL, NULL, 10 + generate_subscripts(names, 1)
FROM pages JOIN page_rows ON page = serial WHERE names IS NOT NULL
UNION ALL
SELECT row, unnest(aliases), NULL, NULL, 100 + generate_subscripts(aliases, 1)
FROM entities JOIN items USING (item)
UNION ALL
SELECT row, title, NULL, NULL, 10000 FROM heads JOIN title_rows USING (address)
WHERE role = 'redirect' AND row IS NOT NULL
ORDER BY row;

CREATE TABLE link_targets AS
SELECT wiki, lt_id, lt_namespace, spaced(lt_title) AS title FROM linktarget
WHERE lt_namespace IN ('0', '14');

CREATE TABLE categories AS
SELECT row, title, min(place) AS place
FROM (
    SELECT row, pages.wiki, unnest(categories) AS title, generate_subscripts(categories, 1) AS place
    FROM pages JOIN entities ON page = serial
    UNION ALL
    SELECT row, link.wiki, coalesce(spaced(cl_to), target.title), 1000000
    FROM categorylinks AS link
    JOIN entities ON entities.wiki = link.wiki AND id = cl_from::BIGINT
    LEFT JOIN (FROM link_targets WHERE lt_namespace = '14') AS target
        ON target.wiki = link.wiki AND lt_id = cl_target_id
) ANTI JOIN hidden_categories USING (wiki, title)
WHERE title IS NOT NULL
GROUP BY ALL ORDER BY row;

CREATE TABLE linking AS
SELECT page, row, coalesce(rank, 0) AS rank, wiki, id FROM heads LEFT JOIN page_rows USING (page)
WHERE redirect IS NULL AND if(wiki = 'enwiki', title, wiki || ':' || title) NOT IN (FROM held_out);

-- The links of articles and disambiguation pages. A target of -1 is not in the dumps.
-- The planner cannot tell that links outnumber pages, so it must join them as they are written.
SET disabled_optimizers = 'join_order,build_side_probe_side';
CREATE TABLE page_links AS
SELECT source.row AS source, coalesce(target.row, -1) AS target, anchor, link.page,
    (rank * 1000000 + place)::INTEGER AS place
FROM (
    SELECT page, address(wiki, title) AS address, anchor, place
    FROM (
        SELECT serial AS page, wiki, unnest(targets) AS title, unnest(anchors) AS anchor,
            generate_subscripts(targets, 1) AS place
        FROM pages
    )
    UNION ALL
    SELECT page, address(link.wiki, coalesce(spaced(pl_title), target.title)), NULL, 999999
    FROM pagelinks AS link
    JOIN linking ON linking.wiki = link.wiki AND id = pl_from::BIGINT AND row IS NOT NULL
    LEFT JOIN link_targets AS target ON target.wiki = link.wiki AND lt_id = pl_target_id
    WHERE coalesce(pl_namespace, lt_namespace) = '0'
) AS link
JOIN linking AS source USING (page)
LEFT JOIN title_rows AS target USING (address)
WHERE target.row IS NOT NULL OR target.page IS NULL;
RESET disabled_optimizers;

CREATE TABLE links AS
SELECT source, target, min(place) AS place FROM page_links
WHERE target >= 0 AND source <> target GROUP BY ALL ORDER BY source;

CREATE TABLE inlinks AS SELECT target AS row, count(*) AS inlinks FROM links GROUP BY ALL;

-- Every entry draws its sample in one order, so that two samples overlap as the whole lists do.
-- This keeps about twice as many as are needed.
CREATE TABLE backlinks AS
SELECT row, source, (source::BIGINT * 2654435761 % 4294967296)::UINTEGER AS draw
FROM links JOIN inlinks ON row = target
WHERE draw / 4294967296 * inlinks < 2 * getvariable('max_links') ORDER BY row;

CREATE TABLE anchors AS
SELECT anchor, target, count(*) AS pages
FROM (SELECT DISTINCT anchor, target, page FROM page_links WHERE source IS NOT NULL)
WHERE anchor <> getvariable('empty_key') GROUP BY ALL;

-- The names of disambiguation pages, with the rows that they list and with -1.
CREATE TABLE ambiguous AS
SELECT DISTINCT regexp_replace(title, '\s*[(（][^()（）]*[)）]$', '') AS name, target
FROM heads JOIN title_rows USING (address)
JOIN (
    SELECT page, target FROM page_links WHERE source IS NULL
    UNION SELECT page, -1 FROM heads WHERE role = 'disambiguation'
) AS listed ON listed.page = title_rows.page;

DROP TABLE page_links;

-- A class takes the kind of its nearest known superclass.
CREATE TABLE class_kinds AS
WITH RECURSIVE subclasses AS (
    SELECT item, unnest(superclasses) AS class FROM items
), inherited AS (
    SELECT class, precedence, 0 AS distance FROM known_classes
    UNION
    SELECT item, precedence, distance + 1 FROM inherited JOIN subclasses USING (class)
    WHERE distance < 6
)
SELECT class, min(distance * 100 + precedence) AS doubt FROM inherited GROUP BY class;

CREATE TABLE classes AS
SELECT row, place, doubt, lower(label) AS label
FROM (
    SELECT row, unnest(classes) AS class, generate_subscripts(classes, 1) AS place
    FROM entities JOIN items USING (item)
)
LEFT JOIN class_kinds USING (class)
LEFT JOIN (
    SELECT item AS class, labels[1].label AS label FROM items WHERE labels[1].language = 'en'
) USING (class)
ORDER BY row;

CREATE TABLE facts AS
WITH counted AS (
    SELECT row, max(count) AS count
    FROM (SELECT wiki, id, count(*) AS count FROM language_links GROUP BY ALL)
    JOIN heads USING (wiki, id) JOIN page_rows USING (page) GROUP BY row
)
SELECT row, entities.page, entities.id AS page_id, title AS name, length,
    coalesce(item, entities.wiki || ':' || title) AS id,
    coalesce(short.description, items.description) AS description,
    greatest(
        counted.count,
        items.languages - least(items.languages, 1),
        if(entities.wiki IN (SELECT DISTINCT wiki FROM langlinks), 0, NULL)
    )::INTEGER AS languages,
    if(entities.wiki IS NULL, NULL, coalesce(inlinks, 0))::INTEGER AS inlinks
FROM entities
LEFT JOIN (SELECT item, description, languages FROM items) AS items USING (item)
LEFT JOIN (
    SELECT wiki, pp_page::BIGINT AS id, pp_value AS description
    FROM page_props WHERE pp_propname = 'wikibase-shortdesc' AND pp_value <> ''
) AS short USING (wiki, id)
LEFT JOIN counted USING (row)
LEFT JOIN inlinks USING (row)
ORDER BY row;
