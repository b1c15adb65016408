/** Spark's functions that the table lacks. Suggesting a similar name for one of these would mislead. */
import { leftOut } from "../../core/common/errors.js";

const LEFT_OUT: Readonly<Record<string, string>> = {
  XML: `from_xml to_xml schema_of_xml xpath xpath_boolean xpath_double xpath_float xpath_int xpath_long xpath_number
    xpath_short xpath_string`,
  variants: `parse_json try_parse_json is_variant_null schema_of_variant schema_of_variant_agg to_variant_object
    variant_get try_variant_get variant_explode variant_explode_outer`,
  collations: "collate collation collations",
  "the TIME type": "time current_time make_time time_diff time_trunc to_time try_to_time",
  "Avro and Protobuf": "from_avro to_avro schema_of_avro from_protobuf to_protobuf",
  "calls into Java": "java_method reflect try_reflect sentences",
  encryption: "aes_encrypt aes_decrypt try_aes_decrypt",
  geometry: "st_asbinary st_geogfromwkb st_geomfromwkb st_setsrid st_srid",
  bitmaps: "bitmap_and_agg bitmap_bit_position bitmap_bucket_number bitmap_construct_agg bitmap_count bitmap_or_agg",
  sketches: `approx_top_k approx_top_k_accumulate approx_top_k_combine approx_top_k_estimate count_min_sketch
    histogram_numeric theta_difference theta_intersection
    theta_intersection_agg theta_sketch_agg theta_sketch_estimate theta_union theta_union_agg
    ${[
      "merge_agg",
      "sketch_agg",
      "sketch_get_n",
      "sketch_get_quantile",
      "sketch_get_rank",
      "sketch_merge",
      "sketch_to_string",
    ]
      .flatMap((verb) => ["bigint", "double", "float"].map((type) => `kll_${verb}_${type}`))
      .join(" ")}`,
  "session windows": "session_window",
  "facts about Spark's own process": "python_worker_logs sql_keywords",
};

/** The topic of each function that is left out. */
export const LEFT_OUT_TOPICS: ReadonlyMap<string, string> = new Map(
  Object.entries(LEFT_OUT).flatMap(([topic, names]) => names.split(/\s+/).map((name) => [name, topic])),
);

export function refuseIfLeftOut(name: string): void {
  const topic = LEFT_OUT_TOPICS.get(name);
  if (topic) throw leftOut(`The function \`${name}\` (${topic})`);
}
