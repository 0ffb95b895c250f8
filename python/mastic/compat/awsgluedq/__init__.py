"""The names and arguments of AWS Glue's data quality library, on Mastic's engine."""
