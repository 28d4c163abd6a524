"""Read files of counts as users save them: from cells, over tables and their headers, to lines of counts."""
