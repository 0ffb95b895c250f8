from peer import arguments, sync_tree
from spark_session import columns_of, start

source, target, file_format, schema = arguments()
# Open writers for all partitions spare it a sort.
spark = start({"spark.sql.maxConcurrentOutputFileWriters": "64"})
columns = columns_of(schema)
rows = spark.read.schema(columns).load(source, source.rpartition(".")[2], header=True)
rows.write.partitionBy("ymd").format(file_format).save(target)
sync_tree(target)
