"""The researcher's and the proctor's pages: thin views over `studies` and `jobs`."""
