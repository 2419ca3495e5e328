package testserver

import "context"

// InstallAirflow returns the folder of Airflow and its Python, which it installs once into the user's cache.
func InstallAirflow(ctx context.Context) (string, error) {
	// The package allows SQLAlchemy 2.1, under which Airflow does not start.
	return install(ctx, "airflow-3.1", "airflow", "apache-airflow=3.1", "sqlalchemy<2.1", "python=3.12")
}

// InstallDBT does the same for dbt-core, with DuckDB's Python client and without any adapter.
func InstallDBT(ctx context.Context) (string, error) {
	return install(ctx, "dbt-1.11", "dbt", "dbt-core=1.11", "python-duckdb>=1.4")
}
