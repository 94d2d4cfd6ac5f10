"""Reading predictions from CSV files, workbooks and Parquet files, as people save them."""
