// The OpenAPI page. Without `validatorUrl: null`, Swagger UI would call a server of its own.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null });
