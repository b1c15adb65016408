// Runs the workload that each line of its input names, and answers with a line: "= keys total".
import org.apache.spark.SparkContext
import scala.io.Source

object Peer {
  def main(args: Array[String]): Unit = {
    val (text, records) = (args(0), args(1).toInt)
    val sc = SparkContext.getOrCreate()
    for (line <- Source.stdin.getLines()) {
      val totals = line.split(" ") match {
        case Array("words") => sc.textFile(text, 4).flatMap(_.split(" ")).map((_, 1L)).reduceByKey(_ + _).values
        case Array("sums", count) =>
          val keys = count.toInt
          sc.parallelize(0 until records, 4).map(n => ((n * 7919L % keys).toInt, (n % 100).toLong)).reduceByKey(_ + _).values
      }
      val (count, total) = totals.aggregate((0L, 0L))((a, n) => (a._1 + 1, a._2 + n), (a, b) => (a._1 + b._1, a._2 + b._2))
      println(s"= $count $total")
    }
    sc.stop()
  }
}
