// With a validator, the page would send the server's address to another site.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#reference", validatorUrl: null, defaultModelsExpandDepth: 0 });
