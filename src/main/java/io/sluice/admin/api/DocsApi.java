package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.PUBLIC;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.admin.Version;
import io.sluice.admin.body.Yaml;
import io.sluice.admin.http.Assets;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Contract;
import io.sluice.admin.http.Endpoint;
import io.vertx.core.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The endpoints that describe the others. The document is made when it is asked for, so it costs the start nothing. */
final class DocsApi {
    private static final String OWN = "/io/sluice/admin/docs/";
    private static final String SWAGGER_UI = "/META-INF/resources/webjars/swagger-ui/5.35.1/";
    private static final int DOCUMENT_BYTES = 1 << 20;

    record Index(String name, String version, List<String> endpoints) {}

    private final List<Contract> contracts = new ArrayList<>();
    private final Budget budget;

    DocsApi(List<Endpoint> others, Budget budget) {
        this.budget = budget;
        others.forEach(endpoint -> contracts.add(endpoint.contract()));
    }

    /** Call it once. The pages are no part of the API, and so are not in its document. */
    List<Endpoint> endpoints() {
        List<Endpoint> all = new ArrayList<>(List.of(
                Endpoint.get(Endpoint.API, PUBLIC, "Lists the endpoints.").showing(Index.class, http -> index()),
                document("/openapi.yaml", "application/yaml", Yaml::write),
                document("/openapi.json", Contract.JSON, tree -> tree.toPrettyString() + "\n")));
        all.forEach(endpoint -> contracts.add(endpoint.contract()));
        Assets assets = new Assets(budget, Assets.OWN_FILES_ONLY);
        all.add(assets.serve("/docs", OWN + "index.html"));
        all.add(assets.serve("/docs/start.js", OWN + "start.js"));
        all.add(assets.serve("/docs/swagger-ui.css", SWAGGER_UI + "swagger-ui.css"));
        all.add(assets.serve("/docs/swagger-ui-bundle.js", SWAGGER_UI + "swagger-ui-bundle.js"));
        return all;
    }

    private Index index() {
        return new Index(
                "Sluice",
                Version.current(),
                contracts.stream().map(Contract::title).toList());
    }

    private Endpoint document(String path, String mediaType, Function<ObjectNode, String> writer) {
        return Endpoint.get(path, PUBLIC, "Describes this API in OpenAPI 3.1.")
                .reserving(budget, DOCUMENT_BYTES)
                .writing(
                        mediaType,
                        http -> http.onWorker(() -> writer.apply(OpenApi.describe(contracts)))
                                .compose(text -> http.response()
                                        .putHeader(HttpHeaders.CONTENT_TYPE, mediaType)
                                        .end(text)));
    }
}
