const viewer = document.getElementById("viewer");
SwaggerUIBundle({ domNode: viewer, url: viewer.dataset.schema, validatorUrl: null, tryItOutEnabled: true });
