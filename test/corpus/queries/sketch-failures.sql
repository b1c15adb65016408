SELECT hll_sketch_agg(id, 3) FROM staff
SELECT hll_sketch_agg(id, 22) FROM staff
SELECT hll_sketch_agg(id, NULL) FROM staff
SELECT hll_sketch_agg(id, id) FROM staff
SELECT hll_sketch_agg(id, 12L) FROM staff
SELECT hll_sketch_agg(1.5D)
SELECT hll_sketch_agg(1S)
SELECT hll_sketch_agg(array(1))
SELECT hll_sketch_estimate('text')
SELECT hll_sketch_estimate(X'')
SELECT hll_sketch_estimate(CAST('no sketch at all' AS BINARY))
SELECT hll_union(hll_sketch_agg(1), X'00')
SELECT hll_union(hll_sketch_agg(1), hll_sketch_agg(1, 11))
SELECT hll_union(hll_sketch_agg(1), hll_sketch_agg(1), 1)
SELECT hll_union_agg(X'0102')
SELECT hll_union_agg(1)
SELECT hll_union_agg(h) FROM (SELECT explode(array(hll_sketch_agg(1), hll_sketch_agg(1, 11))) h)
