import type { Preview, PreviewRequest } from '@millrace/journal';
import { Pattern } from '@millrace/messaging';
import { Previewer } from '@millrace/steps';
import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';

@Controller()
export class PreviewController {
  constructor(private readonly previewer: Previewer) {}

  @MessagePattern(Pattern.preview)
  preview([request]: [PreviewRequest]): Promise<Preview[]> {
    return this.previewer.evaluate(request);
  }
}
