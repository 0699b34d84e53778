CREATE TABLE orders (
  id bigint PRIMARY KEY,
  email text NOT NULL,
  total numeric(12, 2) NOT NULL,
  received_at timestamptz NOT NULL DEFAULT now()
);
