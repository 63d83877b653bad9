-- The visible categories of one wiki's articles and categories, from the text and from the tables.

CREATE TABLE filed_pages AS
SELECT page, id, title, false AS is_category FROM heads
WHERE wiki = getvariable('wiki') AND role = 'article'
UNION ALL
SELECT serial, id, title, true FROM pages WHERE wiki = getvariable('wiki') AND role = 'category';

CREATE TABLE filing AS
SELECT page, category, min(place) AS place
FROM (
    SELECT serial AS page, unnest(categories) AS category, generate_subscripts(categories, 1) AS place
    FROM pages WHERE wiki = getvariable('wiki')
    UNION ALL
    SELECT page, spaced(coalesce(cl_to, lt_title)), 1000000
    FROM categorylinks AS link
    JOIN filed_pages ON id = cl_from::BIGINT
    LEFT JOIN linktarget AS target ON target.wiki = link.wiki AND lt_id = cl_target_id
    WHERE link.wiki = getvariable('wiki')
)
ANTI JOIN (
    SELECT title AS category FROM hidden_categories WHERE wiki = getvariable('wiki')
) USING (category)
WHERE category IS NOT NULL
GROUP BY ALL;
