SELECT * FROM VALUES
  (1, 5000000000L, 1.5D, 2.50, '10', true, 0.5F),
  (2, 1L, double('NaN'), 1.00, 'x', false, NULL),
  (3, NULL, -4D, NULL, '2.5', NULL, 2F),
  (4, -7L, 2D, 9.99, NULL, true, 0.25F)
AS t(id, big, score, price, text, flag, ratio)
