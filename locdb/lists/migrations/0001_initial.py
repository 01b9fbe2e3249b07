from django.db import migrations, models

import locdb.lists.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="SavedList",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                (
                    "token",
                    models.TextField(db_collation="C", default=locdb.lists.models.new_token, unique=True),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("expires", models.DateTimeField(db_index=True, default=locdb.lists.models.expiry)),
                ("column", models.IntegerField()),
                ("packed_table", models.BinaryField()),
                ("packed_background", models.BinaryField()),
                ("size", models.IntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
