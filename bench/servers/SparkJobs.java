import static org.apache.spark.sql.functions.*;

import java.util.*;
import java.util.stream.IntStream;
import org.apache.spark.api.java.*;
import org.apache.spark.sql.*;
import org.apache.spark.storage.StorageLevel;

/** Spark's joins, aggregation and Parquet, or a cache that is too large. Each pass prints a line of results. */
public class SparkJobs {
    static String query(SparkSession spark, String folder) {
        Dataset<Row> orders = spark.range(0, 3_000_000, 1, 4).selectExpr("id", "pmod(hash(id), 200000) as customer",
                "pmod(hash(id, 1), 10000) as cents", "concat('article-', pmod(id * 7, 5000)) as article");
        Dataset<Row> customers = spark.range(200_000).selectExpr("id as customer", "concat('region-', id % 37) as region");
        orders.write().mode("overwrite").parquet(folder);
        Dataset<Row> stored = spark.read().parquet(folder);
        List<Row> regions = stored.join(customers.hint("merge"), "customer").groupBy("region")
                .agg(sum("cents"), countDistinct("article"), max("id")).orderBy("region").collectAsList();
        List<Row> articles = stored.join(broadcast(customers), "customer").where("region like '%1'").groupBy("article")
                .agg(sum("cents").as("cents")).orderBy(desc("cents"), asc("article")).limit(10).collectAsList();
        return regions + " " + articles;
    }

    /** The rows take 3 GB. */
    static String cache(SparkSession spark) {
        JavaRDD<float[]> rows = new JavaSparkContext(spark.sparkContext())
                .parallelize(IntStream.range(0, 60).boxed().toList(), 60)
                .flatMap(part -> IntStream.range(0, 25_000).mapToObj(row -> {
                    float[] values = new float[512];
                    Arrays.fill(values, part + row % 7);
                    return values;
                }).iterator())
                .persist(StorageLevel.MEMORY_ONLY());
        return rows.count() + " " + rows.map(values -> (long) values[511]).reduce(Long::sum);
    }

    /** The arguments are the job, how many passes to make, and a folder for Parquet. */
    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().appName("SparkJobs").getOrCreate();
        for (int pass = Integer.parseInt(args[1]); pass > 0; pass--)
            System.out.println(args[0].equals("cache") ? cache(spark) : query(spark, args[2]));
        spark.stop();
    }
}
