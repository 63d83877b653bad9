-- Which page each title leads to. Pages are known by their serial numbers.

CREATE MACRO address(wiki, title) AS hash(wiki || ':' || title);
CREATE MACRO spaced(title) AS replace(title, '_', ' ');

-- DuckDB cannot spill an aggregate that holds long text or lists, so these scripts use none.
CREATE TABLE properties AS
SELECT wiki, pp_page::BIGINT AS id,
    min(upper(pp_value)) FILTER (pp_propname = 'wikibase_item') AS item,
    bool_or(pp_propname = 'disambiguation') AS disambiguation,
    bool_or(pp_propname = 'hiddencat') AS hidden
FROM page_props WHERE pp_propname IN ('wikibase_item', 'disambiguation', 'hiddencat')
GROUP BY ALL;

CREATE TABLE hidden_categories AS
SELECT wiki, title FROM pages LEFT JOIN properties USING (wiki, id)
WHERE role = 'hidden' OR (role = 'category' AND hidden);

-- Of two pages with one title, or two items with one id, the one from the later file counts.
CREATE TABLE latest AS
SELECT max(serial) AS serial FROM pages WHERE role <> 'category' AND role <> 'hidden'
GROUP BY address(wiki, title)
UNION ALL SELECT max(serial) FROM wikidata GROUP BY item;

CREATE TABLE items AS SELECT * EXCLUDE (wiki) FROM wikidata SEMI JOIN latest USING (serial);

CREATE TABLE sitelinks AS
SELECT item, link.wiki, link.title, disambiguation
FROM (SELECT item, unnest(sitelinks) AS link, 'Q4167410' IN classes AS disambiguation FROM items);

CREATE TABLE heads AS
SELECT serial AS page, wiki, id, title, address(wiki, title) AS address, redirect, length,
    coalesce(properties.item, linked.item) AS item,
    if(role = 'article' AND (properties.disambiguation OR linked.disambiguation),
        'disambiguation', role) AS role
FROM pages SEMI JOIN latest USING (serial)
LEFT JOIN properties USING (wiki, id)
LEFT JOIN (
    SELECT wiki, title, min(item) AS item, bool_or(disambiguation) AS disambiguation
    FROM sitelinks GROUP BY ALL
) AS linked USING (wiki, title);

CREATE VIEW language_links AS
SELECT wiki, ll_from::BIGINT AS id, ll_lang AS code, ll_title AS title FROM langlinks
UNION ALL
SELECT wiki, id, split_part(link, ':', 1), trim(link[strpos(link, ':') + 1:])
FROM (SELECT wiki, id, unnest(translations) AS link FROM pages)
WHERE wiki NOT IN (SELECT DISTINCT wiki FROM langlinks);

-- A page's title on the other wikis that matter. A link to a section names something wider.
CREATE TABLE translations AS
SELECT page, editions.wiki, spaced(link.title) AS title
FROM language_links AS link JOIN editions USING (code)
JOIN heads ON heads.wiki = link.wiki AND heads.id = link.id AND redirect IS NULL
WHERE link.title <> '' AND '#' NOT IN link.title AND editions.wiki <> heads.wiki
UNION ALL
SELECT page, sitelinks.wiki, sitelinks.title
FROM heads JOIN sitelinks USING (item) WHERE redirect IS NULL AND sitelinks.wiki <> heads.wiki;

-- A Chinese title that no page has leads to the page whose title differs only in script.
CREATE TABLE unknown_chinese AS
SELECT DISTINCT wiki, title FROM (
    SELECT wiki, unnest(targets) AS title FROM pages WHERE wiki LIKE 'zh%'
    UNION ALL SELECT wiki, redirect FROM heads WHERE wiki LIKE 'zh%' AND redirect IS NOT NULL
    UNION ALL SELECT wiki, title FROM translations WHERE wiki LIKE 'zh%'
) ANTI JOIN heads USING (wiki, title);

CREATE TABLE redirects AS
SELECT address, address(wiki, redirect) AS target FROM heads WHERE redirect IS NOT NULL
UNION ALL
SELECT address(wiki, title), arg_min(known.address, known.place)
FROM (SELECT wiki, title, simplified(title) AS simple FROM unknown_chinese)
JOIN (
    SELECT wiki, address, simplified(title) AS simple, if(redirect IS NULL, id, id + 1e12) AS place
    FROM heads WHERE wiki LIKE 'zh%'
) AS known USING (wiki, simple)
GROUP BY ALL;

-- Walking back from real pages follows chains of any length, and never enters a loop.
CREATE TABLE titles AS
WITH RECURSIVE reached AS (
    SELECT address, page, true AS direct FROM heads WHERE redirect IS NULL
    UNION ALL
    SELECT redirects.address, page, false FROM reached JOIN redirects ON target = reached.address
)
FROM reached;

-- Pages that a language link joins, in both directions.
CREATE TABLE counterparts AS
WITH pairs AS MATERIALIZED (
    SELECT translations.page, titles.page AS other, direct
    FROM translations JOIN titles ON titles.address = address(wiki, title)
)
FROM pairs UNION ALL SELECT other, page, direct FROM pairs;

-- What is a disambiguation page on the first wiki is one on all.
UPDATE heads SET role = 'disambiguation'
WHERE role = 'article' AND page IN (
    SELECT other FROM counterparts JOIN heads USING (page)
    WHERE direct AND role = 'disambiguation' AND wiki = getvariable('first_wiki')
);

CREATE TABLE members (page BIGINT, entity BIGINT, item VARCHAR, rank INTEGER);
