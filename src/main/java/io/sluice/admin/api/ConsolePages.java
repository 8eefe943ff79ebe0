package io.sluice.admin.api;

import io.sluice.admin.http.Assets;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.RoutePermission;
import java.util.List;

/** The web console. It is only files: all that it shows and does goes through the API. */
record ConsolePages(Budget budget) {
    private static final String OWN = "/io/sluice/admin/console/";
    private static final String LIT_HTML = "/META-INF/resources/webjars/lit-html/3.3.2/";
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    /** The browser itself then refuses to parse a string as markup, unless it is one of lit-html's templates. */
    private static final String TEMPLATES_ONLY = "; require-trusted-types-for 'script'; trusted-types lit-html";

    List<Endpoint> endpoints() {
        Assets assets = new Assets(budget, Assets.OWN_FILES_ONLY + TEMPLATES_ONLY);
        return List.of(
                assets.serve("/", OWN + "index.html"),
                Endpoint.get("/console/settings.json", RoutePermission.PUBLIC, "The settings that forms have.")
                        .showing(SettingFields.class, http -> SettingFields.describe()),
                assets.serveFolder("/console/lib/lit-html/", LIT_HTML),
                assets.serveFolder("/console/lib/uplot/", UPLOT),
                assets.serveFolder("/console/", OWN));
    }
}
