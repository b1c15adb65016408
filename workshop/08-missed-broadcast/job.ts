import type { DataFrame } from "spillway";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 8,
};

export default function job({ orders, products }: Tables): DataFrame {
  const onOffer = products.filter("on_offer");
  return orders.join(onOffer, "product");
}
