-- Statements that end in a semicolon. One that follows a "-- name:" line has its physical plan recorded.
-- With "-- run", the query is collected first, so that the plan is adaptive execution's final one.
CREATE TEMP VIEW facts AS SELECT id, CASE WHEN id % 10 < 9 THEN pmod(hash(id), 1000) END AS k, CAST(id AS double) AS amount, CAST(hash(id) AS string) AS note FROM range(0, 20000, 1, 4);
CREATE TEMP VIEW a AS SELECT * FROM VALUES (1, 10L, 'x', 1.5D), (2, NULL, 'y', 2.5D), (NULL, 30L, NULL, NULL) AS t(k, v, s, d);
CREATE TEMP VIEW b AS SELECT * FROM VALUES (1, 100L, 'p'), (3, NULL, 'q'), (NULL, 300L, NULL) AS t(k, w, t);
CREATE TEMP VIEW dims AS SELECT CAST(id AS int) AS k, concat('name-', CAST(id AS string)) AS name FROM range(0, 1000, 1, 2);
SET spark.sql.adaptive.enabled=false;

-- name: folded constants
SELECT id + (1 + 2) AS x, upper('a') AS y, id * 2 * 3 AS z FROM range(0, 10, 1, 2) WHERE 1 < 2 AND id > 3;
-- name: one row
SELECT 1 AS one;
-- name: local rows are projected and filtered at once
SELECT k + 1 AS n FROM a WHERE v > 5;
-- name: false filter
SELECT id FROM range(0, 10, 1, 2) WHERE id > 3 AND 1 > 2;
-- name: negations
SELECT id FROM range(0, 10, 1, 2) WHERE NOT (id > 3 OR id = 1) AND NOT (NOT (id % 2 = 0));
-- name: short in lists
SELECT id FROM range(0, 10, 1, 2) WHERE id IN (1) OR id IN (2, 3, 2);
-- name: like
SELECT id FROM facts WHERE note LIKE '1%' OR note LIKE '%2' OR note LIKE '%3%' OR note LIKE '4' OR note LIKE '5_';
-- name: unwrapped cast
SELECT * FROM (SELECT k, count(*) AS n FROM dims GROUP BY k LIMIT 50) WHERE k > 5L;
-- name: costly column used twice
SELECT h + h AS x FROM (SELECT hash(id) AS h FROM range(0, 10, 1, 2));
-- name: filter stays above rand
SELECT * FROM (SELECT id, rand(1) AS r FROM range(0, 10, 1, 2)) WHERE id > 5;
-- name: aggregate
SELECT k, count(*) AS n, sum(amount) AS total, avg(id) AS mean FROM facts GROUP BY k;
-- name: aggregate by an expression
SELECT id % 5 AS m, max(amount) + 1 AS top FROM facts GROUP BY 1 HAVING m > 1 AND top > 3;
-- name: aggregate by a double
SELECT amount, count(k) AS n FROM facts GROUP BY amount;
-- name: aggregate without keys
SELECT count(*) AS n, count(id) AS m FROM facts;
-- name: aggregate by the id of a range
SELECT id, count(*) AS n FROM range(0, 10, 1, 2) GROUP BY id;
-- name: sort aggregate
SELECT k, max(note) AS last FROM facts GROUP BY k;
-- name: object aggregate
SELECT k, collect_list(note) AS notes FROM facts GROUP BY k;
-- name: distinct
SELECT DISTINCT k FROM facts;
-- name: one distinct set
SELECT k, count(DISTINCT note) AS n, sum(id) AS total FROM facts GROUP BY k;
-- name: one distinct set without keys
SELECT count(DISTINCT k) AS n, sum(DISTINCT k) AS total FROM facts;
-- name: several distinct sets
SELECT k, count(DISTINCT note) AS n, count(DISTINCT id) AS m, sum(amount) AS total FROM facts GROUP BY k;
-- name: broadcast join
SELECT f.id, d.name FROM facts f JOIN dims d ON f.k = d.k;
-- name: broadcast join on a string
SELECT a.v, b.w FROM a JOIN b ON a.s = b.t;
-- name: broadcast join on two ints
SELECT a.v, b.w FROM a LEFT JOIN b ON a.k = b.k AND length(a.s) = length(b.t);
-- name: nested loop
SELECT a.v, b.w FROM a JOIN b ON a.v < b.w;
-- name: full outer nested loop
SELECT a.v, b.w FROM a FULL JOIN b ON a.v < b.w;
-- name: not in
SELECT v FROM a WHERE k NOT IN (SELECT k FROM b);
-- name: existence
SELECT v FROM a WHERE v > 20 OR EXISTS (SELECT 1 FROM b WHERE a.k = b.k);
-- name: scalar subquery
SELECT id FROM range(0, 10, 1, 2) WHERE id > (SELECT max(v) FROM a);
SET spark.sql.autoBroadcastJoinThreshold=-1;
-- name: sort-merge join
SELECT f.id, d.name FROM facts f JOIN dims d ON f.k = d.k WHERE d.name > 'name-5';
-- name: condition copied across the join
SELECT f.id, r.id FROM facts f JOIN range(0, 100, 1, 2) r ON f.id = r.id WHERE r.id > 7;
-- name: left join
SELECT * FROM a LEFT JOIN b ON a.k = b.k AND b.w > 1 AND a.v > 2;
-- name: left join narrowed by its filter
SELECT * FROM a LEFT JOIN b ON a.k = b.k WHERE b.w > 1;
-- name: right join
SELECT * FROM a RIGHT JOIN b ON a.k = b.k WHERE a.v IS NULL;
-- name: full join
SELECT * FROM a FULL JOIN b ON a.k = b.k;
-- name: semi join
SELECT v FROM a LEFT SEMI JOIN b ON a.k = b.k;
-- name: anti join
SELECT v FROM a LEFT ANTI JOIN b ON a.k = b.k AND a.v < b.w;
-- name: null-safe join
SELECT a.v, b.w FROM a JOIN b ON a.k <=> b.k;
-- name: join on doubles
SELECT a.v, f.id FROM a JOIN facts f ON a.d = f.amount;
-- name: shuffled hash join
SELECT /*+ SHUFFLE_HASH(b) */ a.v, b.w FROM a JOIN b ON a.k = b.k;
-- name: hinted broadcast
SELECT /*+ BROADCAST(a) */ a.v, b.w FROM a JOIN b ON a.k = b.k;
-- name: hinted cartesian product
SELECT /*+ SHUFFLE_REPLICATE_NL(a) */ a.v, b.w FROM a JOIN b ON a.k = b.k;
-- name: cross join
SELECT a.v, b.w FROM a CROSS JOIN b;
-- name: comma joins are reordered
SELECT a.v, b.w, r.id FROM a, range(0, 100, 1, 2) r, b WHERE a.k = b.k AND b.w = r.id;
-- name: aggregate on the join key
SELECT b.k, count(*) AS n FROM a JOIN b ON a.k = b.k GROUP BY b.k;
-- name: join of an aggregate
SELECT * FROM (SELECT k AS g, sum(v) AS total FROM a GROUP BY k) x JOIN b ON x.g = b.k;
-- name: join after a repartition
SELECT * FROM (SELECT /*+ REPARTITION(7, k) */ * FROM a) x JOIN b ON x.k = b.k;
-- name: join keys follow the partitioning
SELECT * FROM (SELECT v, k FROM a GROUP BY v, k) x JOIN b ON x.k = b.k AND x.v = b.w;
-- name: reused exchange
SELECT x.id, y.id FROM range(0, 100, 1, 2) x JOIN range(0, 100, 1, 2) y ON x.id = y.id;
-- name: single partitions are joined in place
SELECT x.id, y.id FROM range(0, 100, 1, 1) x JOIN range(0, 50, 1, 1) y ON x.id = y.id;
-- name: global sort
SELECT id, note FROM facts ORDER BY note DESC, id;
-- name: sort of a sorted range
SELECT id FROM range(0, 10, 1, 2) ORDER BY id;
-- name: sort under a count
SELECT k, count(*) AS n FROM (SELECT * FROM facts ORDER BY note) GROUP BY k;
-- name: sort under an average of doubles
SELECT k, avg(amount) AS mean FROM (SELECT * FROM facts ORDER BY note) GROUP BY k;
-- name: local sort over a global sort
SELECT * FROM (SELECT id, note FROM facts ORDER BY note) SORT BY id;
-- name: top-k
SELECT id FROM facts ORDER BY note LIMIT 5;
-- name: limit
SELECT id, note FROM facts LIMIT 5;
-- name: inner limit
SELECT count(k) AS n FROM (SELECT * FROM facts LIMIT 5);
-- name: limit over a union
SELECT id FROM range(0, 100, 1, 2) UNION ALL SELECT id FROM range(0, 50, 1, 2) LIMIT 5;
-- name: limit over a left join
SELECT f.id, d.name FROM facts f LEFT JOIN dims d ON f.k = d.k LIMIT 5;
-- name: needless limit
SELECT id FROM range(0, 10, 1, 2) LIMIT 50;
-- name: union with a filter
SELECT * FROM (SELECT id, note FROM facts UNION SELECT id, 'z' FROM range(0, 50, 1, 2)) WHERE id > 3;
-- name: repartitions
SELECT /*+ REPARTITION(3) */ * FROM (SELECT /*+ REPARTITION(k) */ id, k FROM facts);
-- name: coalesce
SELECT /*+ COALESCE(2) */ * FROM (SELECT /*+ REPARTITION(5) */ id FROM facts);
-- name: range repartition
SELECT /*+ REPARTITION_BY_RANGE(4, k) */ id, k FROM facts;
-- name: windows
SELECT id, sum(amount) OVER (PARTITION BY k ORDER BY id) AS running, lag(id) OVER (PARTITION BY k ORDER BY id) AS before, max(id) OVER (PARTITION BY k) AS top FROM facts;
-- name: window frames
SELECT sum(v) OVER (ORDER BY k ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING) AS x, count(v) OVER (ORDER BY k RANGE BETWEEN 3 PRECEDING AND CURRENT ROW) AS y FROM a;
-- name: window group limit
SELECT * FROM (SELECT id, k, rank() OVER (PARTITION BY k ORDER BY id DESC) AS r FROM facts) WHERE r <= 3 AND k > 2;
-- name: first rows of a window without partitions
SELECT * FROM (SELECT id, k, row_number() OVER (ORDER BY k) AS r FROM facts) WHERE r < 3;
-- name: explode
SELECT id, x FROM (SELECT id, note, explode(sequence(0, k)) AS x FROM facts) WHERE id > 3 AND x > 1;
-- name: explode of a column
SELECT k, explode(ids) AS x FROM (SELECT k, collect_list(id) AS ids FROM facts GROUP BY k);

SET spark.sql.adaptive.enabled=true;
-- name: adaptive plan before it runs
SELECT k, count(*) AS n FROM facts GROUP BY k;
-- name: coalesced aggregate and sort
-- run
SELECT k, count(*) AS n FROM facts GROUP BY k ORDER BY n;
-- name: coalesced join
-- run
SELECT f.id, d.name FROM facts f JOIN dims d ON f.k = d.k;
-- name: adaptive reuse
-- run
SELECT x.id, y.id FROM range(0, 100, 1, 2) x JOIN range(0, 100, 1, 2) y ON x.id = y.id;
-- name: empty side of an inner join
-- run
SELECT x.id, y.id FROM (SELECT id FROM range(0, 100, 1, 2) WHERE id < 0) x JOIN range(0, 100, 1, 2) y ON x.id = y.id;
-- name: empty input of a count
-- run
SELECT count(*) AS n FROM (SELECT DISTINCT k FROM facts WHERE id < 0);
-- name: rebalance
-- run
SELECT /*+ REBALANCE */ id FROM facts;
-- name: repartition by a column at the root
-- run
SELECT /*+ REPARTITION(k) */ id, k FROM facts;
-- name: adaptive scalar subquery
-- run
SELECT id FROM range(0, 10, 1, 2) WHERE id > (SELECT max(v) FROM a);
SET spark.sql.autoBroadcastJoinThreshold=10m;
-- name: adaptive broadcast
-- run
SELECT f.id, d.name FROM facts f JOIN dims d ON f.k = d.k;
CACHE LAZY TABLE totals AS SELECT k, sum(id) AS total FROM facts GROUP BY k;
-- name: cache before it is built
SELECT total FROM totals WHERE k > 5;
-- name: cache filled by its own job
-- run
SELECT k, max(total) AS top FROM totals GROUP BY k;
-- name: cache after it is built
SELECT k, min(total) AS least FROM totals GROUP BY k;

SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.shuffle.partitions=16;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=64k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=64k;
CREATE TEMP VIEW hot AS SELECT id, if(id % 10 < 9, 0L, id % 1000) AS k, rand(1) AS amount FROM range(0, 20000, 1, 8);
CREATE TEMP VIEW names AS SELECT id AS k, hash(id) AS name FROM range(0, 1000, 1, 2);
-- name: split left join
-- run
SELECT h.id, h.amount, n.name FROM hot h LEFT JOIN names n ON h.k = n.k;
-- name: split right side of a shuffled hash join
-- run
SELECT /*+ SHUFFLE_HASH(n) */ h.id, h.amount, n.name FROM names n JOIN hot h ON h.k = n.k;
-- name: full join is not split
-- run
SELECT h.id, h.amount, n.name FROM hot h FULL JOIN names n ON h.k = n.k;
-- name: join under a window is not split
-- run
SELECT max(h.amount + h.id) OVER (PARTITION BY h.k) AS top FROM hot h JOIN names n ON h.k = n.k;
-- name: rebalance by a hot column
-- run
SELECT /*+ REBALANCE(k) */ * FROM hot;
-- name: union branches are coalesced apart
-- run
SELECT k, count(*) AS n FROM hot GROUP BY k UNION ALL SELECT k, count(*) FROM names GROUP BY k;
-- name: one row needs no sort
-- run
SELECT k, count(*) AS n FROM (SELECT /*+ COALESCE(1) */ k FROM hot WHERE k = 0 DISTRIBUTE BY id) GROUP BY k ORDER BY n;
-- name: limit that turns out needless
-- run
SELECT sum(n) AS total FROM (SELECT k % 3, count(*) AS n FROM names GROUP BY 1 LIMIT 50);
SET spark.sql.adaptive.forceOptimizeSkewedJoin=true;
-- name: forced split
-- run
SELECT h.k, sum(h.amount + h.id) AS total FROM hot h JOIN names n ON h.k = n.k GROUP BY h.k;
SET spark.sql.adaptive.forceOptimizeSkewedJoin=false;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
-- name: split without coalescing
-- run
SELECT h.id, h.amount, n.name FROM hot h JOIN names n ON h.k = n.k;
SET spark.sql.adaptive.coalescePartitions.enabled=true;
SET spark.sql.adaptive.autoBroadcastJoinThreshold=100k;
-- name: switch to broadcast
-- run
SELECT h.id, h.amount, n.name FROM hot h LEFT JOIN names n ON h.k = n.k;
-- name: switch to broadcast under an aggregate on the key
-- run
SELECT h.k, sum(h.amount + n.name) AS total FROM hot h JOIN names n ON h.k = n.k GROUP BY h.k;
-- name: aggregate that turns out small is broadcast
-- run
SELECT h.id, t.n FROM hot h JOIN (SELECT k, count(*) AS n FROM names GROUP BY k) t ON h.id = t.k;

SET spark.sql.adaptive.enabled=false;
-- name: semi join under a projection
SELECT x FROM (SELECT id + 1 AS x, k FROM facts) f LEFT SEMI JOIN dims d ON f.k = d.k;
-- name: semi join over an aggregate
SELECT * FROM (SELECT k, count(*) AS n FROM names GROUP BY k) g LEFT SEMI JOIN hot h ON g.k = h.id;
-- name: semi join over a union
SELECT * FROM (SELECT id FROM range(0, 9, 1, 2) UNION ALL SELECT id FROM range(0, 7, 1, 2)) u LEFT SEMI JOIN range(0, 5, 1, 2) r ON u.id = r.id;
-- name: anti join over a window
SELECT * FROM (SELECT k, max(name) OVER (PARTITION BY k) AS top FROM names) w LEFT ANTI JOIN range(0, 5, 1, 2) r ON w.k = r.id;
-- name: union of distinct unions
SELECT id FROM range(0, 9, 1, 2) UNION SELECT id FROM range(0, 7, 1, 2) UNION SELECT id FROM range(0, 5, 1, 2);
-- name: intersect
SELECT id FROM range(0, 9, 1, 2) INTERSECT SELECT id % 4 FROM range(0, 7, 1, 2);
-- name: except
SELECT id % 3 AS m FROM range(0, 9, 1, 2) EXCEPT SELECT id FROM range(0, 7, 1, 2);
-- name: aggregate over a union of aggregates
SELECT k, sum(n) AS total FROM (SELECT k, count(*) AS n FROM names GROUP BY k % 5, k UNION ALL SELECT k, count(*) FROM names GROUP BY k % 5, k) GROUP BY k;
-- name: union of equally partitioned branches
SELECT m, sum(n) AS total FROM (SELECT id % 3 AS m, count(*) AS n FROM range(0, 9, 1, 2) GROUP BY 1 UNION ALL SELECT id % 4, count(*) FROM range(0, 7, 1, 2) GROUP BY 1) GROUP BY m;
-- name: constant in a conjunction
SELECT id FROM range(0, 9, 1, 2) WHERE id = 3 AND id + 1 > hash(id);
-- name: limit over a window
SELECT id, row_number() OVER (ORDER BY id DESC) AS r FROM range(0, 90, 1, 2) LIMIT 3;
-- name: first of the distinct rows
SELECT DISTINCT id % 3 AS m FROM range(0, 90, 1, 2) LIMIT 1;
-- name: sum of decimals
SELECT sum(CAST(id AS decimal(7, 2))) AS total, avg(CAST(id AS decimal(7, 2))) AS mean FROM range(0, 90, 1, 2);
-- name: distinct with a filter
SELECT count(DISTINCT id % 3) FILTER (WHERE id > 4) AS n FROM range(0, 90, 1, 2);
-- name: three-way join on one key
SELECT x.id FROM range(0, 90, 1, 2) x JOIN range(0, 80, 1, 2) y ON x.id = y.id JOIN range(0, 70, 1, 2) z ON y.id = z.id;
-- name: field of a new struct
SELECT s.x FROM (SELECT named_struct('x', id, 'y', hash(id)) AS s FROM range(0, 9, 1, 2));
-- name: window partitioned by a constant
SELECT id, max(id) OVER (PARTITION BY 'x') AS top FROM range(0, 9, 1, 2);
-- name: sample
SELECT * FROM (SELECT * FROM range(0, 90, 1, 2)) TABLESAMPLE (50 PERCENT) REPEATABLE (7) WHERE id > 3;
-- name: correlated scalar subquery
SELECT id, (SELECT max(name) FROM names WHERE k = r.id) AS top FROM range(0, 9, 1, 2) r;
