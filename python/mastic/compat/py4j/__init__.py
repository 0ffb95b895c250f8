"""There is no JVM, but scripts import the exception that Spark's failures come as."""
