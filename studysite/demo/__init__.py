"""Three fictional public-service sites, and a simulated study on them."""
