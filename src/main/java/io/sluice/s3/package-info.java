/** The archive in S3. Nothing else uses the AWS SDK, which is loaded only with this package. */
@NullMarked
package io.sluice.s3;

import org.jspecify.annotations.NullMarked;
