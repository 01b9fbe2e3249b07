"""A Django database backend that starts the private PostgreSQL when it is first needed, and after a crash."""

from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base

from locdb.servers.cluster import PORT, cluster_at


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        cluster = cluster_at(settings.LOCDB_HOME / "postgres")
        cluster.use()
        # Kept in the settings too, for the programs that Django starts, such as psql.
        self.settings_dict.update(HOST=str(cluster.socket_folder()), PORT=PORT)
        return super().get_new_connection({**conn_params, "host": self.settings_dict["HOST"], "port": PORT})
