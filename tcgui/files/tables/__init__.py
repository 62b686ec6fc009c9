"""Long and wide tables in CSV, TSV, Excel and Parquet, in and out."""
