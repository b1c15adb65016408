// The examples of examples/objects, on Spark. Each variant leaves an event log, named after it, in the given folder.
import org.apache.spark.{SparkConf, SparkContext}
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.functions.{col, sum, udf}
import org.apache.spark.storage.StorageLevel
import scala.collection.mutable

case class Flight(id: Int, origin: String, tailNumber: String, delay: Int, fare: Double)

object Twins {
  def flights(sc: SparkContext, count: Int) = sc.parallelize(0 until count, 8).map { id =>
    Flight(id, "A" + id * 37 % 100, "N" + (10000 + id * 31 % 9973), id % 90, 49.5 + id % 400)
  }

  def late(level: StorageLevel)(sc: SparkContext) = {
    val cached = flights(sc, 600000).persist(level)
    Seq(15, 30, 60).map(minutes => cached.filter(_.delay >= minutes).count())
  }

  def reshuffled(sc: SparkContext) = flights(sc, 600000).persist(StorageLevel.MEMORY_ONLY_SER).repartition(4).count()

  def tails(sc: SparkContext) = flights(sc, 6000000).map(flight => (flight.origin, flight.tailNumber))

  def legs(mostRemembered: Int)(sc: SparkContext) = {
    val routes = mutable.HashMap[Long, Array[Double]]()
    val legsOf = udf { (id: Long) =>
      if (routes.size >= mostRemembered) routes.clear()
      routes.getOrElseUpdate(id, Array.fill(64)(0.5)).length
    }
    val spark = SparkSession.builder().getOrCreate()
    spark.range(0, 2000000, 1, 2).agg(sum(legsOf(col("id")))).head()
  }

  def main(args: Array[String]): Unit = {
    def variant(name: String, settings: (String, String)*)(run: SparkContext => Any): Unit = {
      // A context starts on a heap that the last one has left, so its garbage goes first.
      System.gc()
      val sc = new SparkContext(new SparkConf().setAppName(name).set("spark.eventLog.dir", args(0)).setAll(settings))
      println(s"$name: ${run(sc)}")
      sc.stop()
    }
    val kryo = Seq("spark.serializer" -> "org.apache.spark.serializer.KryoSerializer", "spark.kryo.classesToRegister" -> "Flight")
    val offHeap = Seq("spark.memory.offHeap.enabled" -> "true", "spark.memory.offHeap.size" -> "128m")
    variant("warm-up", kryo: _*)(late(StorageLevel.MEMORY_ONLY_SER))
    variant("MEMORY_ONLY", kryo: _*)(late(StorageLevel.MEMORY_ONLY))
    variant("MEMORY_ONLY_SER", kryo: _*)(late(StorageLevel.MEMORY_ONLY_SER))
    variant("OFF_HEAP", kryo ++ offHeap: _*)(late(StorageLevel.OFF_HEAP))
    variant("Java")(reshuffled)
    variant("Kryo", kryo: _*)(reshuffled)
    variant("groupByKey")(tails(_).groupByKey(2).mapValues(_.max).collectAsMap()("A0"))
    variant("reduceByKey")(tails(_).reduceByKey((a, b) => if (a > b) a else b, 2).collectAsMap()("A0"))
    variant("bounded")(legs(1000))
    // This one ends the JVM, with exit code 52.
    variant("unbounded")(legs(Int.MaxValue))
  }
}
